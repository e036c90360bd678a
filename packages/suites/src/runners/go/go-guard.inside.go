//go:build ignore

// Runs a test binary so that neither it nor its children can write outside a trial's own places. With no
// arguments, its exit code tells whether this kernel can enforce that. go-sockets.inside.go has the other half.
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

const mostBytes = 4 << 30

// What hook/events.ts describes.
var settings struct {
	Own, Caches               []string
	Log                       string
	IsConfined, RefusesShared bool
}

func main() {
	// Landlock binds one thread, and the children that this starts.
	runtime.LockOSThread()
	version, _, errno := syscall.Syscall(createRuleset, 0, 0, askVersion)
	canConfine := errno == 0 && version >= oldestVersion
	if len(os.Args) == 1 {
		os.Exit(map[bool]int{true: 0, false: 1}[canConfine])
	}
	exitOn(json.Unmarshal([]byte(os.Getenv("CODEDECAY_HOOK")), &settings))
	_, _, errno = syscall.Syscall6(syscall.SYS_PRCTL, noNewPrivileges, 1, 0, 0, 0, 0)
	exitOn(errno)
	if canConfine && settings.IsConfined {
		confine(version, writable())
	}
	if settings.RefusesShared {
		refuseShared()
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
	_, _, errno = syscall.Syscall(restrictSelf, ruleset, 0, 0)
	exitOn(errno)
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
