/** GCC's AutoFDO: what each release looks up, and its file. */
package dev.unspool.fdo.gcc;
