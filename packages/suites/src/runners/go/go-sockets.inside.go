//go:build ignore

// Keeps tests that run beside others from taking a fixed port, and from talking to a server that they did not start.
package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
	"unsafe"
)

// From linux/seccomp.h.
const (
	setFilter, withListener = 1, 8
	allow, notify, goOn     = 0x7fff0000, 0x7fc00000, 1
	receive, send           = 0xc0502100, 0xc0182101
)

type call struct {
	id                   uint64
	thread, _, number, _ uint32
	_, _, address, size  uint64
	_                    [3]uint64
}

type answer struct {
	id, _   uint64
	failure int32
	flags   uint32
}

const nameLookups = 53

// Tests may tidy up after a refusal, but may also wait for their server for ever.
const grace = 3 * time.Second

// The ports on which the tests have been seen to listen.
var ownPorts = map[uint16]bool{}

func refuseShared() {
	calls := map[string]struct{ seccomp, bind, connect uint32 }{"amd64": {317, 49, 42}, "arm64": {277, 200, 203}}[runtime.GOARCH]
	filter := []syscall.SockFilter{
		{Code: syscall.BPF_LD | syscall.BPF_W | syscall.BPF_ABS},
		{Code: syscall.BPF_JMP | syscall.BPF_JEQ, K: calls.bind, Jt: 1},
		{Code: syscall.BPF_JMP | syscall.BPF_JEQ, K: calls.connect, Jf: 1},
		{Code: syscall.BPF_RET, K: notify},
		{Code: syscall.BPF_RET, K: allow},
	}
	program := syscall.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	listener, errno := uintptr(0), syscall.ENOSYS
	if calls.seccomp != 0 {
		listener, _, errno = syscall.Syscall(uintptr(calls.seccomp), setFilter, withListener, uintptr(unsafe.Pointer(&program)))
	}
	// Where nobody would hear of it, any test may share something.
	if errno != 0 {
		noteShared()
		os.Exit(1)
	}
	go func() {
		for {
			var asked call
			if _, _, errno := syscall.Syscall(syscall.SYS_IOCTL, listener, receive, uintptr(unsafe.Pointer(&asked))); errno != 0 {
				continue
			}
			given := answer{id: asked.id, flags: goOn}
			if isShared(asked, asked.number == calls.bind) {
				noteShared()
				time.AfterFunc(grace, func() { os.Exit(1) })
				given = answer{id: asked.id, failure: -int32(syscall.EACCES)}
			}
			_, _, _ = syscall.Syscall(syscall.SYS_IOCTL, listener, send, uintptr(unsafe.Pointer(&given)))
		}
	}()
}

func noteShared() {
	log, err := os.OpenFile(settings.Log, os.O_WRONLY|os.O_APPEND, 0)
	exitOn(err)
	defer log.Close()
	_, err = fmt.Fprintln(log, `{"kind":"port","value":"any"}`)
	exitOn(err)
}

func isShared(asked call, binds bool) bool {
	process, address := fmt.Sprintf("/proc/%d", asked.thread), make([]byte, syscall.SizeofSockaddrAny)
	memory, err := os.Open(process + "/mem")
	defer memory.Close()
	if err == nil && asked.size <= uint64(len(address)) {
		_, err = memory.ReadAt(address[:asked.size], int64(asked.address))
	}
	if err != nil {
		// Tests that have ended meanwhile get no answer.
		return os.IsPermission(err)
	}

	host, port := address[8:24], binary.BigEndian.Uint16(address[2:])
	switch binary.LittleEndian.Uint16(address) {
	case syscall.AF_UNIX:
		path, _, _ := bytes.Cut(address[2:], []byte{0})
		return isOthers(string(path))
	case syscall.AF_INET:
		host = address[4:8]
	case syscall.AF_INET6:
	default:
		return false
	}
	if binds || port == 0 {
		return port != 0
	}
	target, _ := netip.AddrFromSlice(host)
	isHere := target.Unmap().IsLoopback() || target.Unmap().IsUnspecified()
	return port != nameLookups && (!isHere || othersListen(port, process))
}

func isOthers(socket string) bool {
	for _, folder := range settings.Own {
		if strings.HasPrefix(socket, folder+"/") {
			return false
		}
	}
	_, err := os.Stat(socket)
	return filepath.IsAbs(socket) && err == nil
}

func othersListen(port uint16, process string) bool {
	if ownPorts[port] {
		return false
	}
	own := map[string]bool{}
	descriptors, _ := filepath.Glob(process + "/fd/*")
	for _, path := range descriptors {
		target, _ := os.Readlink(path)
		own[target] = true
	}
	for _, table := range []string{"/net/tcp", "/net/tcp6"} {
		text, _ := os.ReadFile(process + table)
		for _, row := range strings.Split(string(text), "\n") {
			// The local address, the state and the inode.
			if cells := strings.Fields(row); len(cells) > 9 && strings.HasSuffix(cells[1], fmt.Sprintf(":%04X", port)) && cells[3] == "0A" {
				ownPorts[port] = own["socket:["+cells[9]+"]"]
				return !ownPorts[port]
			}
		}
	}
	return false
}
