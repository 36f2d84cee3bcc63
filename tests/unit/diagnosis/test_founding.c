/* The five reports that pmufs began from, and near misses that must not get their diagnosis. */
#include "scenario.h"

#define IVB "ivy-bridge"
#define SNB "sandy-bridge"
#define LOADS "mem_uops_retired:all_loads"
#define LATENCY "mem_trans_retired:latency_above_threshold:period=1000"
#define NO_CAPS PMU_FILE("cpu/caps", NULL), LOG(NULL)
#define SYSTEM .kind = TARGET_SYSTEM

static const struct scenario ivy_bridge_ban[] = {
    ROW("the report", IVB, "mem_uops_retired", EINVAL, "intel-bv98 default-umask",
        "Linux 4.1 or later", .config = 0x81d0),
    ROW("with the errno", IVB, LOADS, EINVAL, "intel-bv98",
        "model 58 stepping 9; Linux 3.16.0-4-amd64; event 0xd0", .seen = EINVAL),
    ROW("SMT off does not lift it", IVB, LOADS, EINVAL, "intel-bv98", .edits = {SMT(0)}),
    ROW("first kernel", IVB, LOADS, EINVAL, "intel-bv98", .edits = {KERNEL("3.9.11")}),
    ROW("last kernel", IVB, LOADS, EINVAL, "intel-bv98", .edits = {KERNEL("4.0.9")}),
    ROW("server model", IVB, "r1d3", EINVAL, "intel-bv98", .edits = {INTEL(62, 4, "")}),
    ROW("generic name", IVB, "L1-dcache-loads", EINVAL, "intel-bv98"),
    ROW("sysfs name", IVB, "cpu::event=0xd1,umask=1", EINVAL, "intel-bv98"),
    ROW("in a group", IVB, "cycles+" LOADS, EINVAL, "intel-bv98", "member " LOADS),
    ROW("behind paranoid", IVB, LOADS, EACCES, "paranoid intel-bv98", "by itself this gives EINVAL",
        .edits = {PARANOID(2)}, .seen = EACCES),
    ROW("4.1", IVB, LOADS, 0, "intel-ht-leak", "expect multiplexing", .edits = {KERNEL("4.1.0")}),
    ROW("4.1, SMT off", IVB, LOADS, 0, "", .edits = {KERNEL("4.1.0"), SMT(0)}),
    ROW("4.1, EINVAL seen", IVB, LOADS, EINVAL, "unknown", .edits = {KERNEL("4.1.0")},
        .seen = EINVAL),
    ROW("4.10 is not 4.1", IVB, LOADS, 0, "intel-ht-leak", .edits = {KERNEL("4.10.0")}),
    ROW("before the ban", IVB, LOADS, 0, "intel-ht-leak", "distrust", .edits = {KERNEL("3.8.13")}),
    ROW("backported workaround", IVB, LOADS, 0, "intel-ht-leak", "expect multiplexing",
        .edits = {LOG("PMU erratum BJ122, BV98, HSD29 worked around, HT is on")}),
    ROW("unknown kernel", IVB, LOADS, EINVAL, "unknown", .edits = {KERNEL(NULL)}, .seen = EINVAL),
    ROW("another errno", IVB, LOADS, ENODEV, "unknown", .seen = ENODEV),
    ROW("precise", IVB, LOADS ":pp:period=10007", 0, "intel-ht-leak"),
    ROW("Sandy Bridge was not banned", SNB, LOADS, 0, "intel-ht-leak", .edits = {KERNEL("3.16.0")}),
    ROW("AMD's model 58", IVB, "r81d0", 0, "", .edits = {AMD(6, 58, "")}),
    ROW("the control", IVB, "l2_lines_out:demand_clean", 0, "", .config = 0x1f2),
    ROW("the control, EINVAL seen", IVB, "l2_lines_out:demand_clean", EINVAL, "unknown",
        .seen = EINVAL),
    ROW("the bare control", IVB, "l2_lines_out", 0, "default-umask", .config = 0x1f2),
    ROW("the other event of the fix", IVB, "l1d:replacement", 0, ""),
    ROW("the next event select", IVB, "r1d4", 0, ""),
    ROW("no PMU", IVB, LOADS, ENOENT, "no-pmu", .edits = {PMU_FILE("cpu", NULL)}),
};

static const struct scenario sandy_bridge_pebs[] = {
    ROW("the report", SNB, LATENCY, EOPNOTSUPP, "snb-pebs-microcode",
        "microcode is 0x1a; PEBS needs 0x28", .config = 0x1cd),
    ROW("no advice to drop precision", SNB, LATENCY, EOPNOTSUPP, "snb-pebs-microcode",
        "intel-microcode package (microcode_ctl on Fedora and RHEL) and reboot, to get revision "
        "0x28 or later.\n"),
    ROW("any precise event", SNB, "cycles:p:period=10007", EOPNOTSUPP, "snb-pebs-microcode",
        "Try: cycles:period=10007\n"),
    ROW("a kernel with no caps", SNB, LATENCY, EOPNOTSUPP, "snb-pebs-microcode",
        .edits = {KERNEL("3.16.0"), NO_CAPS}),
    ROW("one revision short", SNB, LATENCY, EOPNOTSUPP, "snb-pebs-microcode",
        .edits = {INTEL(42, 7, "microcode: 0x27"), NO_CAPS}),
    ROW("server stepping 6", SNB, LATENCY, EOPNOTSUPP, "snb-pebs-microcode", "needs 0x618",
        .edits = {INTEL(45, 6, "microcode: 0x617")}),
    ROW("server stepping 7", SNB, LATENCY, EOPNOTSUPP, "snb-pebs-microcode", "needs 0x70c",
        .edits = {INTEL(45, 7, "microcode: 0x618")}),
    ROW("a stepping with no cure", SNB, LATENCY, EOPNOTSUPP, "snb-pebs-microcode",
        "knows of no microcode", .edits = {INTEL(45, 5, "microcode: 0x800")}),
    ROW("the log alone", SNB, LATENCY, EOPNOTSUPP, "snb-pebs-microcode",
        .edits = {INTEL(42, 7, "")}),
    ROW("new microcode", SNB, LATENCY, 0, "",
        .edits = {INTEL(42, 7, "microcode: 0x28"), MAX_PRECISE(2)}),
    ROW("new microcode, no caps", SNB, LATENCY, 0, "",
        .edits = {INTEL(42, 7, "microcode: 0x28"), NO_CAPS}),
    ROW("unknown microcode", SNB, LATENCY, EOPNOTSUPP, "unknown",
        .edits = {INTEL(42, 7, ""), NO_CAPS}, .seen = EOPNOTSUPP),
    ROW("level 3", SNB, "cycles:ppp:period=10007", EOPNOTSUPP, "precise-level",
        "Try: cycles:period=10007:pp\n", .edits = {INTEL(42, 7, "microcode: 0x2f"), NO_CAPS}),
    ROW("a guest", SNB, LATENCY, EOPNOTSUPP, "precise-level", "hypervisor",
        .edits = {INTEL(42, 7, "microcode: 0x1\nflags: fpu hypervisor"), LOG(NULL)}),
    ROW("not precise", SNB, "cycles:period=10007", 0, ""),
    ROW("load latency, not precise", SNB, LATENCY ":precise=0", 0, "load-latency-imprecise"),
    ROW("Ivy Bridge's microcode 0x1b", IVB, LATENCY, 0, ""),
};

static const struct scenario one_code_two_events[] = {
    ROW("stall cycles", SNB, "uops_retired:stall_cycles", 0, "", .config = 0x18001c2),
    ROW("total cycles", SNB, "uops_retired:total_cycles", 0, "", .config = 0xa8001c2),
};

static const struct scenario westmere_ex_uncore[] = {
    ROW("the report", "westmere-ex", "uncore_imc_0::event=0xff,umask=0x00", EINVAL, "unknown-pmu",
        "uncore_mbox_1", SYSTEM),
    ROW("alias", "westmere-ex", "uncore_mbox_0::bbox_cmds_read", 0, "", SYSTEM, .config = 0x1a00),
    ROW("alias as event", "westmere-ex", "uncore_mbox_0::event=bbox_cmds_read", 0, "", SYSTEM,
        .config = 0x1a00),
    ROW("fields", "westmere-ex", "uncore_mbox_0::inc_sel=0xa,pld=0x0500,iss=0x0", 0, "", SYSTEM,
        .config = 0x1400),
    ROW("on a process", "westmere-ex", "uncore_mbox_0::bbox_cmds_read", EINVAL, "needs-cpu-target",
        "system/"),
    ROW("a CPU that has the unit", "sapphire-rapids", "uncore_imc_0::event=0xff,umask=0x00", 0, "",
        SYSTEM, .config = 0xff),
};

static const struct scenario sapphire_rapids_topdown[] = {
    ROW("the report", "sapphire-rapids", "TOPDOWN:BAD_SPEC_SLOTS", 0, "libpfm-encoding",
        .config = 0x4a4),
    ROW("slots", "sapphire-rapids", "TOPDOWN:SLOTS", 0, "", .config = 0x400),
    ROW("slots on a general counter", "sapphire-rapids", "TOPDOWN:SLOTS_P", 0, "", .config = 0x1a4),
};

int main(void)
{
    return RUN_ROWS(ivy_bridge_ban, check_scenario) + RUN_ROWS(sandy_bridge_pebs, check_scenario) +
           RUN_ROWS(one_code_two_events, check_scenario) +
           RUN_ROWS(westmere_ex_uncore, check_scenario) +
           RUN_ROWS(sapphire_rapids_topdown, check_scenario);
}
