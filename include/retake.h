/* Lets a program ask Retake for a capture. SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * There is nothing to link to, except -ldl before glibc 2.34. Outside `retake run` the call does nothing.
 */
#ifndef RETAKE_H
#define RETAKE_H

#include <dlfcn.h>
#include <string.h>

/* Captures the next frame that begins: call it after a present, before the next frame's first graphics call.
 * Any thread may call it. Returns 1 under `retake run`, and 0 otherwise. */
static inline int retake_capture(void) {
    int (*request)(void);
    void *program = dlopen(NULL, RTLD_LAZY);
    void *found = dlsym(program, "retake_request_capture");
    dlclose(program);
    memcpy(&request, &found, sizeof request);
    return found ? request() : 0;
}

#endif
