/** What kernels import: the heap's methods of the same names. A worker has the main thread `reserve`, and cannot `take` or `free`. */
export declare function reserve(address: usize, bytes: usize, owner: usize): usize;
export declare function take(bytes: usize, owner: usize): usize;
export declare function free(address: usize): void;
