/* Tries OpenGL before a program starts, as Wine and wgpu do. It is preloaded, and PROBE says how:
 *   idle     a context that makes an object and stays alive, as wgpu's does;
 *   finish   one that draws off screen, waits for that, and is destroyed;
 *   window   one that draws for a hidden window, reads that back, and is destroyed, as wined3d's does. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <assert.h>
#include <stdlib.h>
#include <string.h>

static void draw(void) {
    glClear(GL_COLOR_BUFFER_BIT);
    glRectf(0, 0, 1, 1);
}

static void with_window(void) {
    Display *display = XOpenDisplay(NULL);
    XVisualInfo *visual = glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes with = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(display, root, 0, 0, 8, 8, 0, visual->depth, InputOutput, visual->visual,
                                  CWColormap | CWBorderPixel, &with);
    GLXContext context = glXCreateContext(display, visual, NULL, True);
    assert(glXMakeCurrent(display, window, context));
    draw();
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &(int){0});
    glXMakeCurrent(display, None, NULL);
    glXDestroyContext(display, context);
}

static void off_screen(int draws) {
    EGLConfig config;
    EGLint count, wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    assert(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    assert(eglChooseConfig(display, wanted, &config, 1, &count) && count);
    EGLSurface surface = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE});
    EGLContext context = eglCreateContext(display, config, NULL, NULL);
    assert(eglMakeCurrent(display, surface, surface, context));
    glBindTexture(GL_TEXTURE_2D, 1);
    if (draws) draw(), glFinish();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (draws) eglDestroyContext(display, context);
}

__attribute__((constructor)) static void probe(void) {
    const char *how = getenv("PROBE");
    if (strcmp(how, "window")) off_screen(!strcmp(how, "finish"));
    else with_window();
}
