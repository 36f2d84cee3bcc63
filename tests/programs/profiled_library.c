/* Built twice, with the same code at the same offsets and another name for PRIVATE. */
#include "profiled.h"

static void PRIVATE(void);

/* The linker puts it first, so in a stripped copy it is the nearest name before the hot code. */
__attribute__((section(".text.startup"))) void neighbour(void)
{
    PRIVATE();
    KEEP_FRAME();
}

FRAME static void PRIVATE(void)
{
    KEEP_FRAME();
    SPIN(ROUNDS);
}
