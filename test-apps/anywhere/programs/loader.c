/* A library whose variables have the names of the OpenGL functions that they point to. */
#include <EGL/egl.h>

void (*glBlendColor)(float, float, float, float);
void (*glActiveTexture)(unsigned);
static void *const table[] = {&glActiveTexture};

void neighbour(void) {
    if (!glBlendColor) glBlendColor = (void (*)(float, float, float, float))eglGetProcAddress("glBlendColor");
    *(void *volatile *)*(void *const volatile *)table = (void *)eglGetProcAddress("glActiveTexture");
    glBlendColor(0.25f, 0, 0, 0);
    glActiveTexture(0x84C0);
}
