/* Eight frames of two draws, each frame unlike the last. The argument names something awkward to do.
 * Macros choose how OpenGL is reached: USE_GLX, USE_EPOXY, NEIGHBOUR for a call into another library, and EARLY for
 * a context that is made in a constructor. */
#define _GNU_SOURCE
#ifdef USE_EPOXY
#include <epoxy/egl.h>
#elif defined USE_GLX
#include <GL/glx.h>
#include <X11/Xatom.h>
#else
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#endif
#include "../../../include/retake.h"
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef USE_GLX
static Display *display;
static Window window;

/* As under Wine, the window that takes the keys belongs to another connection. */
static void open_front_window(void) {
    Display *other = XOpenDisplay(NULL);
    Window front = XCreateSimpleWindow(other, DefaultRootWindow(other), 0, 0, 320, 200, 0, 0, 0);
    XChangeProperty(other, front, XInternAtom(other, "_NET_WM_PID", False), XA_CARDINAL, 32, PropModeReplace,
                    (unsigned char *)&(long){getpid()}, 1);
    XMapWindow(other, front);
    XSetInputFocus(other, front, RevertToNone, CurrentTime);
    XSync(other, False);
}

static void open_surface(void) {
    display = XOpenDisplay(NULL);
    /* With no depth buffer llvmpipe has a second rasteriser, which rounds otherwise and starts only with the second frame. */
    XVisualInfo *visual = glXChooseVisual(display, 0, (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None});
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes with = {.colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    window = XCreateWindow(display, root, 0, 0, 320, 200, 0, visual->depth, InputOutput, visual->visual,
                           CWColormap | CWBorderPixel, &with);
    if (getenv("HIDDEN_WINDOW")) open_front_window();
    else XMapWindow(display, window);
    assert(glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True)));
}

static void swap(void) { glXSwapBuffers(display, window); }
#else
static EGLDisplay display;
static EGLSurface surface;

static void open_surface(void) {
    EGLConfig config;
    EGLint count, wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                              EGL_RED_SIZE,     8,               EGL_NONE};
    setenv("EGL_PLATFORM", "surfaceless", 1);
    display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    assert(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    assert(eglChooseConfig(display, wanted, &config, 1, &count) && count);
    surface = eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 320, EGL_HEIGHT, 200, EGL_NONE});
    assert(eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL)));
}

static void swap(void) { eglSwapBuffers(display, surface); }
#endif

static void triangle(float x, float shade) {
    glColor3f(shade, 0.5f, 1 - shade);
    glBegin(GL_TRIANGLES);
    glVertex2f(x, -1), glVertex2f(x + 1, -1), glVertex2f(x, shade);
    glEnd();
}

static volatile char *guarded;
static volatile int faults;

static void on_fault(int signal) {
    (void)signal;
    faults++;
    mprotect((void *)guarded, 4096, PROT_READ | PROT_WRITE);
}

static void wait_for(const char *file) {
    while (access(file, F_OK)) usleep(5000);
}

void neighbour(void);

#ifdef EARLY
__attribute__((constructor)) static void open_early(void) { open_surface(); }
#define open_surface()
#endif

int main(int argc, char **argv) {
#define DOES(what) (argc > 1 && !strcmp(argv[1], what))
    int status, frames = DOES("endless") ? 1 << 30 : 8;
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (DOES("fork-first") && fork()) return 0;
    if (DOES("clear-environment")) unsetenv("RETAKE_CONFIG");
    if (DOES("own-handler")) signal(SIGSEGV, on_fault);
    guarded = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    open_surface();
    if (DOES("probe")) return !glGetString(GL_VERSION);

    for (int frame = 0; frame < frames && access("stop", F_OK); frame++) {
        if (frame == 3 && DOES("ask")) printf("asked: %d\n", retake_capture());
        if (frame == 3 && DOES("stall")) wait_for("go");
        if (DOES("endless")) usleep(10000);
        glClear(GL_COLOR_BUFFER_BIT);
        triangle(-1, frame % 100 / 100.f);
#ifdef NEIGHBOUR
        neighbour();
#endif
        if (DOES("own-handler")) {
            mprotect((void *)guarded, 4096, PROT_NONE);
            *guarded = 1;
            assert(faults == frame + 1);
        }
        if (frame == 3) {
            if (DOES("fork") && !fork()) {
                /* More calls than a shim buffers, none of which belongs in the parent's capture. */
                for (int call = 0; call < 1000000; call++) glColor3f(1, 0, 1);
                exit(0);
            }
            if (DOES("fork")) assert(wait(&status) > 0 && status == 0);
            if (DOES("crash")) glReadPixels(0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, (void *)guarded);
            if (DOES("exit")) exit(5);
#ifdef USE_GLX
            /* Xlib hears of the error, and ends the program, in whichever call next waits for the server. */
            if (DOES("x-error")) XDestroyWindow(display, 1);
#endif
            if (DOES("stall-inside")) puts("stalled"), wait_for("go");
        }
        triangle(0, 0.9f);
        swap();
        if (frame == 3 && DOES("exit-after")) _exit(0);
        assert(glGetError() == GL_NO_ERROR);
        printf("drew frame %d\n", frame);
    }
    return 0;
}
