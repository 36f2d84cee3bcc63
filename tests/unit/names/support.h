/* Hosts to resolve names on, and assertions about the result. */
#pragma once

#include "../host_copy.h"
#include "spec.h"

#include <setjmp.h>

#include <cmocka.h>

#define DEVICES HOST_PMUS "/"

/* Both set the host of the calls below, for a process: a copy of tests/hosts/NAME, or none. */
void use_host(const char *name);
void use_empty_host(void);
void use_target(enum target_kind kind);
const struct host *current_host(void);
void put_tracepoints(void);
/* A host learns its core PMUs when it is opened. */
void reopen_host(void);
/* Loads libpfm4, or skips the test where that has the tables of another architecture. */
void need_x86_tables(void);
/* A cmocka teardown. */
int forget_host(void **state);

/* The result and the findings last until the next name is resolved. */
int try_resolve(const char *name);
struct spec *last_spec(void);
const struct findings *last_findings(void);
struct spec *resolve(const char *name);
/* The first variant's attribute of the last member. */
const struct perf_event_attr *attr_of(const char *name);

void assert_encoding(const char *name, uint32_t type, uint64_t config, uint64_t config1);
/* The name is refused with EINVAL, and `cause` comes first. */
const struct finding *assert_refused(const char *name, const char *cause);
/* The name resolves, with that note or with none at all. */
const struct finding *assert_noted(const char *name, const char *cause);
void assert_no_note(const char *name);
void assert_contains(const char *text, const char *part);
void assert_lacks(const char *text, const char *part);

#define NAMES_TEST(function) cmocka_unit_test_teardown(function, forget_host)
