// warplab-host: runs a task's host code, apart from the emulator and the timer.
// warplab-checked-host is the same, with AddressSanitizer.
extern "C" void warplab_serve_modules();

int main() { warplab_serve_modules(); }
