package worker

import (
	"io"
	"syscall"
	"unsafe"
)

// readAnswer reads standard input without telling the Go scheduler. A worker has nothing else to run while it waits for
// its pool, and after each wait that the scheduler notices, its monitor thread polls for a millisecond.
func readAnswer(buffer []byte) (int, error) {
	for {
		n, _, errno := syscall.RawSyscall(syscall.SYS_READ, uintptr(syscall.Stdin), uintptr(unsafe.Pointer(unsafe.SliceData(buffer))), uintptr(len(buffer)))
		switch {
		case errno == syscall.EINTR:
		case errno != 0:
			return 0, errno
		case n == 0:
			return 0, io.EOF
		default:
			return int(n), nil
		}
	}
}
