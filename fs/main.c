#include "commands.h"
#include "helper.h"
#include "log.h"
#include "loop.h"
#include "mount_point.h"
#include "node.h"
#include "operations.h"
#include "options.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    KEPT_HEAP_BYTES = 1 << 20
};

static bool check_proc(void)
{
    char self[32] = {0};
    if (readlink("/proc/self", self, sizeof self - 1) > 0 && strtol(self, NULL, 10) == getpid())
        return true;
    log_error("/proc does not show this pid namespace; mount it: mount -t proc proc /proc");
    return false;
}

static bool check_device(void)
{
    int device = open("/dev/fuse", O_RDWR | O_CLOEXEC);
    if (device >= 0) {
        close(device);
        return true;
    }
    log_error("cannot open /dev/fuse: %s; %s", strerror(errno),
              errno == EACCES || errno == EPERM
                  ? "run as root, or have root run chmod 666 /dev/fuse"
                  : "run modprobe fuse, or start the container with --device /dev/fuse");
    return false;
}

/* The parent waits here until the mount answers. The child gets the pipe that releases it. */
static int fork_daemon(const char *path)
{
    int ready[2];
    pid_t child = pipe2(ready, O_CLOEXEC) ? -1 : fork();
    if (child < 0) {
        log_error("cannot start the daemon: %s; raise the limit, or use -f", strerror(errno));
        exit(EXIT_FAILURE);
    }
    if (child == 0) {
        close(ready[0]);
        setsid();
        return ready[1];
    }
    close(ready[1]);
    char mounted = 0;
    struct statfs answer;
    _exit(read(ready[0], &mounted, 1) == 1 && statfs(path, &answer) == 0 ? EXIT_SUCCESS
                                                                         : EXIT_FAILURE);
}

static void leave_terminal(int ready)
{
    log_to_syslog();
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(null, fd);
    close(null);
    if (write(ready, "", 1) != 1)
        log_info("the command that started pmufs is gone");
    close(ready);
}

static bool start_backend(void)
{
    /* Each scrape would otherwise give its text back to the kernel, and fault it in again. */
    mallopt(M_MMAP_THRESHOLD, KEPT_HEAP_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT_HEAP_BYTES);
    /* Requests move between threads, and each heap would grow to the size of all. */
    mallopt(M_ARENA_MAX, 1);
    int result = chdir("/") ? -errno : helpers_init();
    if (!result)
        result = registry_init(&options.registry);
    if (!result)
        result = loop_init();
    if (result)
        log_error("cannot start: %s; check the limits on descriptors and processes (ulimit -n, -u)",
                  strerror(-result));
    return !result;
}

/* Whatever fusermount3 has to say goes to standard error, and belongs in our one line. */
static bool mount_session(struct fuse_session *session, const char *path, struct text *complaint)
{
    int real_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    int said = memfd_create("stderr", MFD_CLOEXEC);
    bool diverted = real_stderr >= 0 && dup2(said, STDERR_FILENO) >= 0;
    bool mounted = fuse_session_mount(session, path) == 0;
    if (diverted && !mounted)
        text_read_file(complaint, AT_FDCWD, "/proc/self/fd/2");
    if (diverted)
        dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    close(said);
    if (!mounted)
        log_error("cannot mount on %s (%.*s); run as root with CAP_SYS_ADMIN, or install fuse3",
                  path, (int)strcspn(text_string(complaint), "\n"), text_string(complaint));
    return mounted;
}

static int run_daemon(void)
{
    SCOPED_TEXT complaint = {0};
    log_capture_libfuse(&complaint);
    struct fuse_session *session =
        fuse_session_new(&options.fuse, &operations, sizeof operations, NULL);
    if (!session) {
        log_error("%s; see pmufs --help", text_string(&complaint));
        return EXIT_USAGE;
    }
    nodes_init(session);
    static char path[PATH_MAX];
    if (!check_proc() || !check_device() || !mount_point_prepare(options.mount_point, path))
        return EXIT_FAILURE;
    int ready = options.foreground ? -1 : fork_daemon(path);
    if (!start_backend() || !mount_session(session, path, &complaint))
        return EXIT_FAILURE;
    dev_t device = mount_point_device(path);
    log_capture_libfuse(NULL);
    text_free(&complaint);
    if (!options.foreground)
        leave_terminal(ready);
    log_info("mounted on %s", path);
    int result = loop_run(session);
    if (result)
        log_error("cannot serve requests: %s", strerror(-result));
    /* After umount -l, the path may have become another daemon's mount. */
    if (mount_point_device(path) == device)
        fuse_session_unmount(session);
    log_info("unmounted");
    return result ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    /* A closed standard descriptor would be taken by a file of ours, and then overwritten. */
    int fd = 0;
    while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO)
        continue;
    close(fd);

    if (argc > 1 && strcmp(argv[1], "explain") == 0)
        return command_explain(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "snapshot") == 0)
        return command_snapshot(argc - 1, argv + 1);
    int status = options_parse(argc, argv);
    return status == KEEP_GOING ? run_daemon() : status;
}
