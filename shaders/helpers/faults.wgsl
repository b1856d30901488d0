// Faults that the tests switch on in one kernel, to show that each is survived or caught. Otherwise they compile
// to nothing. `Faults::in_kernel` in src/gpu/tuning.rs names one.

// Compare-exchange fails now and then although the word is as expected, as it may on Metal.
override FAIL_SPURIOUSLY: bool = false;
// Some of what the kernel should pass on or find is left out.
override LOSE_SOME: bool = false;
// Equal keys start probing at different slots.
override STORE_TWICE: bool = false;
// A sum or a count comes out wrong.
override MISCOUNT: bool = false;
// A check or a filter lets everything through.
override OVERLOOK: bool = false;
// A workgroup stops short, as under a watchdog.
override LEAVE_UNFINISHED: bool = false;

