/* Models of Intel's family 6, in decimal as proc/cpuinfo gives them. */
#pragma once

#define INTEL_CORE .vendor = VENDOR_INTEL, .family = 6, .pmu = PMU_CORE

#define MEROM 15
#define CORE_2 14, MEROM, 22, 23, 29
#define BONNELL 28
#define NEHALEM 26, 30, 46
#define SANDY_BRIDGE 42, 45
#define IVY_BRIDGE 58, 62
#define HASWELL 60, 63, 69, 70
#define BROADWELL 61, 71, 79, 86
#define SKYLAKE 78, 85, 94, 142, 158, 165, 166
#define SAPPHIRE_RAPIDS 143, 207
#define GRANITE_RAPIDS 173, 174
#define ALDER_LAKE 151, 154, 183, 186, 191
#define METEOR_LAKE 170, 172, 181
#define SIERRA_FOREST 175
#define ARROW_LAKE_H 197

#define LOAD_LATENCY 0x01cd
#define ANY_THREAD_BIT (1ULL << 21)
