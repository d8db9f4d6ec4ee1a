/* Stands in for libnvidia-ml.so.1. NVML_CASE says how it misbehaves, if at all. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SUCCESS, INVALID_ARGUMENT = 2, NOT_SUPPORTED, NO_PERMISSION, NOT_FOUND = 6 };
enum { GRAPHICS_UTIL = 1, SM_UTIL, SM_OCCUPANCY, DRAM_BW_UTIL = 10 };

struct support { unsigned version, is_supported; };
struct metric { unsigned id; int result; double value; char *names[3]; };
struct request { unsigned version, count; double *first, *second; struct metric metrics[]; };

static int is(const char *name) { return getenv("NVML_CASE") && !strcmp(getenv("NVML_CASE"), name); }

int nvmlInit_v2(void) { return SUCCESS; }
int nvmlShutdown(void) { return SUCCESS; }

int nvmlDeviceGetHandleByUUID(const char *uuid, void **device) {
    if (strlen(uuid) != 40 || strncmp(uuid, "GPU-", 4) || uuid[12] != '-' || uuid[27] != '-') return INVALID_ARGUMENT;
    *device = (void *)1;
    return is("other-gpu") ? NOT_FOUND : SUCCESS;
}

int nvmlGpmQueryDeviceSupport(void *device, struct support *support) {
    support->is_supported = !is("old-gpu");
    return device && support->version == 1 ? SUCCESS : INVALID_ARGUMENT;
}

/* A sample is the second at which it was taken. */
int nvmlGpmSampleAlloc(double **sample) { *sample = malloc(sizeof **sample); return SUCCESS; }
int nvmlGpmSampleFree(double *sample) { free(sample); return SUCCESS; }

int nvmlGpmSampleGet(void *device, double *sample) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *sample = now.tv_sec + now.tv_nsec / 1e9;
    return !device ? INVALID_ARGUMENT : is("refused") ? NO_PERMISSION : SUCCESS;
}

int nvmlGpmMetricsGet(struct request *request) {
    static const double values[] = {[GRAPHICS_UTIL] = 50, [SM_UTIL] = 40, [SM_OCCUPANCY] = 30, [DRAM_BW_UTIL] = 10};
    if (request->version != 1 || *request->second - *request->first <= 0.1) return INVALID_ARGUMENT;
    for (struct metric *metric = request->metrics; metric < request->metrics + request->count; metric++) {
        int is_known = metric->id <= DRAM_BW_UTIL && values[metric->id];
        metric->result = is_known ? SUCCESS : NOT_SUPPORTED;
        metric->value = is_known ? values[metric->id] : 99;
    }
    return SUCCESS;
}
