/* Execs a command that keeps its uid, 0 too, and has no capability. */
#include <err.h>
#include <linux/securebits.h>
#include <sys/prctl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(2, "usage: no-caps COMMAND [ARGUMENT...]");
    if (prctl(PR_SET_SECUREBITS, SECBIT_NOROOT | SECBIT_NOROOT_LOCKED))
        err(1, "prctl");
    execvp(argv[1], argv + 1);
    err(127, "%s", argv[1]);
}
