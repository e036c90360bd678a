//go:build ignore

// Runs a test binary so that neither it nor its children can write outside a trial's own places. With no
// arguments, its exit code tells whether this kernel can enforce that.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
	"unsafe"
)

// From linux/landlock.h and linux/prctl.h.
const (
	createRuleset, addRule, restrictSelf = 444, 445, 446
	askVersion, pathBeneath              = 1, 1
	writeFile                            = 1<<1 | 1<<14
	changeFolder                         = writeFile | (1<<14 - 1<<4)
	scopeSignals                         = 1 << 1
	noNewPrivileges, onlyPath            = 38, 0x200000
	// The first versions that can refuse to truncate a file, and to signal another process.
	oldestVersion, signalsVersion = 3, 6
)

// From linux/seccomp.h.
const (
	setFilter, withListener = 1, 8
	allow, notify, goOn     = 0x7fff0000, 0x7fc00000, 1
	receive, send           = 0xc0502100, 0xc0182101
)

const mostBytes = 4 << 30

func main() {
	// Landlock binds one thread, and the children that this starts.
	runtime.LockOSThread()
	version, _, errno := syscall.Syscall(createRuleset, 0, 0, askVersion)
	canConfine := errno == 0 && version >= oldestVersion
	if len(os.Args) == 1 {
		os.Exit(map[bool]int{true: 0, false: 1}[canConfine])
	}
	if canConfine {
		confine(version, writable())
	}
	if log := os.Getenv("CODEDECAY_SOCKETS"); log != "" {
		watchSockets(func() { exitOn(os.WriteFile(log, []byte("opened"), 0o600)) })
	}
	tests := exec.Command(os.Args[1], os.Args[2:]...)
	tests.Stdin, tests.Stdout, tests.Stderr = os.Stdin, os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	exitOn(tests.Start())
	go capMemory(tests.Process)
	_ = tests.Wait()
	os.Exit(tests.ProcessState.ExitCode())
}

func exitOn(err error) {
	if err != nil && err != syscall.Errno(0) {
		fmt.Fprintln(os.Stderr, "CodeDecay cannot guard the tests:", err)
		os.Exit(1)
	}
}

func writable() []string {
	var settings struct{ Own, Caches []string }
	exitOn(json.Unmarshal([]byte(os.Getenv("CODEDECAY_HOOK")), &settings))
	caches, _ := os.UserCacheDir()
	others := []string{os.Getenv("GOCACHE"), filepath.Join(caches, "go-build"), "/dev/null", "/dev/tty", "/dev/ptmx", "/dev/pts"}
	return append(append(settings.Own, settings.Caches...), others...)
}

func confine(version uintptr, paths []string) {
	limits := struct{ files, network, scopes uint64 }{files: changeFolder}
	if version >= signalsVersion {
		limits.scopes = scopeSignals
	}
	ruleset, _, errno := syscall.Syscall(createRuleset, uintptr(unsafe.Pointer(&limits)), unsafe.Sizeof(limits), 0)
	exitOn(errno)
	for _, path := range paths {
		stats, err := os.Stat(path)
		if err != nil {
			continue
		}
		descriptor, err := syscall.Open(path, onlyPath|syscall.O_CLOEXEC, 0)
		exitOn(err)
		rule := struct {
			allowed    uint64
			descriptor int32
		}{writeFile, int32(descriptor)}
		if stats.IsDir() {
			rule.allowed = changeFolder
		}
		_, _, errno = syscall.Syscall6(addRule, ruleset, pathBeneath, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		exitOn(errno)
	}
	_, _, errno = syscall.Syscall6(syscall.SYS_PRCTL, noNewPrivileges, 1, 0, 0, 0, 0)
	exitOn(errno)
	_, _, errno = syscall.Syscall(restrictSelf, ruleset, 0, 0)
	exitOn(errno)
}

// Notes when the tests or their children open a socket, or at once where nobody would hear of that.
func watchSockets(note func()) {
	calls, isKnown := map[string]struct{ seccomp, socket uint32 }{"amd64": {317, 41}, "arm64": {277, 198}}[runtime.GOARCH]
	if !isKnown {
		note()
		return
	}
	filter := []syscall.SockFilter{
		{Code: syscall.BPF_LD | syscall.BPF_W | syscall.BPF_ABS},
		{Code: syscall.BPF_JMP | syscall.BPF_JEQ, K: calls.socket, Jf: 1},
		{Code: syscall.BPF_RET, K: notify},
		{Code: syscall.BPF_RET, K: allow},
	}
	program := syscall.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	listener, _, errno := syscall.Syscall(uintptr(calls.seccomp), setFilter, withListener, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		note()
		return
	}
	go func() {
		for {
			var call [10]uint64
			if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, listener, receive, uintptr(unsafe.Pointer(&call))); errno == 0 {
				note()
				answer := struct {
					id, result     uint64
					failure, flags uint32
				}{id: call[0], flags: goOn}
				_, _, _ = syscall.Syscall(syscall.SYS_IOCTL, listener, send, uintptr(unsafe.Pointer(&answer)))
			}
		}
	}()
}

// An endless loop that appends would fill the machine before its time is over.
func capMemory(tests *os.Process) {
	for range time.Tick(50 * time.Millisecond) {
		var mapped, resident int64
		pages, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", tests.Pid))
		if _, _ = fmt.Sscan(string(pages), &mapped, &resident); resident*int64(os.Getpagesize()) > mostBytes {
			_ = tests.Kill()
		}
	}
}
