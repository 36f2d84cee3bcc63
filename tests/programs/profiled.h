#pragma once

/* Uses CPU time in the function that it stands in. */
#define SPIN(rounds)                                                                               \
    for (long left = (rounds); left > 0; left--)                                                   \
    __asm__ volatile("" : "+r"(left))

/* Makes a function keep its own name and code, and a frame that the kernel can follow. */
#ifdef __clang__
#define FRAME __attribute__((noinline))
#else
#define FRAME __attribute__((noipa))
#endif
#define KEEP_FRAME() __asm__ volatile("" : : "r"(__builtin_frame_address(0)) : "memory")

enum {
    ROUNDS = 250000
};
