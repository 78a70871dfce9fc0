/** What kernels import: the heap's methods of the same names. Only the main thread has them. */
export declare function reserve(address: usize, bytes: usize, owner: usize): usize;
export declare function free(address: usize): void;
