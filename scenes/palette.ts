/** The colours that the scenes share. */
export const CORAL = '#ee5f45';
export const GOLD = '#f6b73c';
export const TEAL = '#17a398';
export const BLUE = '#2f6fd0';
export const NAVY = '#22386b';
const PLUM = '#9b4a97';
export const LIME = '#7cc242';
export const CREAM = '#fbf3e2';
export const WOOD = '#8a5a3a';
export const SLATE = '#8290ab';
export const IRON = '#3d4658';
export const BRIGHTS = [CORAL, GOLD, TEAL, BLUE, PLUM, LIME];
