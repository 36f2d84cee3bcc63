/* What the debug registers cannot watch. */
#include "rules.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/hw_breakpoint.h>

static bool quote_breakpoint(const struct inquiry *inquiry, struct verdict *verdict)
{
    const struct perf_event_attr *attr = inquiry->attr;
    draft_quote(
        &verdict->draft, "address 0x%" PRIx64 ", length %" PRIu64 ", access %s%s%s",
        (uint64_t)attr->bp_addr, (uint64_t)attr->bp_len, attr->bp_type & HW_BREAKPOINT_R ? "r" : "",
        attr->bp_type & HW_BREAKPOINT_W ? "w" : "", attr->bp_type & HW_BREAKPOINT_X ? "x" : "");
    return true;
}

static bool watches_reads_alone(const struct inquiry *inquiry, struct verdict *verdict)
{
    return is_x86(inquiry) && inquiry->attr->bp_type == HW_BREAKPOINT_R &&
           quote_breakpoint(inquiry, verdict);
}

static bool gives_execution_a_length(const struct inquiry *inquiry, struct verdict *verdict)
{
    return is_x86(inquiry) && inquiry->attr->bp_type == HW_BREAKPOINT_X &&
           inquiry->attr->bp_len != HW_BREAKPOINT_LEN_8 && quote_breakpoint(inquiry, verdict);
}

static bool is_misaligned(const struct inquiry *inquiry, struct verdict *verdict)
{
    const struct perf_event_attr *attr = inquiry->attr;
    if (!is_x86(inquiry) || attr->bp_type == HW_BREAKPOINT_X || !attr->bp_len ||
        attr->bp_addr % attr->bp_len == 0)
        return false;
    draft_advise(&verdict->draft, "Watch 0x%" PRIx64 " instead, or shorten it to len=%" PRIu64 ".",
                 (uint64_t)(attr->bp_addr - attr->bp_addr % attr->bp_len),
                 (uint64_t)(attr->bp_addr & -attr->bp_addr));
    return quote_breakpoint(inquiry, verdict);
}

static bool watches_kernel(const struct inquiry *inquiry, struct verdict *verdict)
{
    /* User space ends at bit 47 or higher, by the depth of the page tables. */
    if (!(inquiry->attr->bp_addr >> (inquiry->failure->error == EPERM ? 47 : 63)))
        return false;
    if (inquiry->attr->exclude_kernel)
        verdict->error = EINVAL;
    return quote_breakpoint(inquiry, verdict);
}

static bool quote_slots(const struct inquiry *inquiry, struct verdict *verdict)
{
    draft_quote(&verdict->draft, "a breakpoint gave ENOSPC");
    if (is_x86(inquiry))
        draft_quote(&verdict->draft, "x86 has 4 debug registers for each thread");
    return true;
}

#define INVALID .cause = "breakpoint-invalid", .pmu = PMU_BREAKPOINT

const struct rule breakpoint_rules[] = {
    {
        .cause = "breakpoint-slots",
        .pmu = PMU_BREAKPOINT,
        .on_event = quote_slots,
        .error = ENOSPC,
        .basis = BASIS_ERRNO,
        .conclusive = true,
        .why = "Every hardware breakpoint of the target is taken. Other events on it, events on "
               "whole CPUs and debuggers all draw on the same few.",
        .fix = "rmdir another mem: event of this target, or detach the debugger.",
        .source = "__reserve_bp_slot in kernel/events/hw_breakpoint.c",
    },
    {
        INVALID,
        .on_event = watches_reads_alone,
        .error = EINVAL,
        .conclusive = true,
        .why = "x86 cannot watch for reads alone.",
        .fix = "Use :rw, and subtract a second breakpoint with :w.",
        .source = "arch_build_bp_info in arch/x86/kernel/hw_breakpoint.c",
    },
    {
        INVALID,
        .on_event = gives_execution_a_length,
        .error = EINVAL,
        .conclusive = true,
        .why = "On x86 a breakpoint on execution takes no length but 8.",
        .fix = "Leave out :len.",
        .source = "arch_build_bp_info in arch/x86/kernel/hw_breakpoint.c",
    },
    {
        INVALID,
        .on_event = is_misaligned,
        .error = EINVAL,
        .conclusive = true,
        .why = "On x86 the address of a breakpoint must be a multiple of its length.",
        .source = "hw_breakpoint_arch_parse in arch/x86/kernel/hw_breakpoint.c",
    },
    {
        INVALID,
        .on_event = watches_kernel,
        .error = EPERM,
        .basis = BASIS_ERRNO,
        .why = "The address is outside user space. Watching it takes CAP_SYS_ADMIN and kernel "
               "mode, and a hardened kernel may refuse even then.",
        .fix = "Check the address; if it is meant, make the event as root and without :u.",
        .source = "hw_breakpoint_parse in kernel/events/hw_breakpoint.c",
    },
    {
        INVALID,
        .on_event = quote_breakpoint,
        .error = EINVAL,
        .basis = BASIS_LAST,
        .why = "The CPU cannot watch this combination of address, length and access.",
        .fix = "Use a length of 1, 2, 4 or 8 and an address that is a multiple of it. Do not "
               "combine x with r or w.",
        .source = "hw_breakpoint_arch_parse in the architecture's hw_breakpoint.c",
    },
    {0},
};
