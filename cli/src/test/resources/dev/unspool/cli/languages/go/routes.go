// Takes routes that leave the goroutine's stack, each in another way. See Routes.java.
package main

/*
void churn(void);
void churn_without_frame_pointer(void);
void call_back(void);
void call_back_from_thread(void);
*/
import "C"

import (
	"os"
	"syscall"
	"time"
)

var sink int
var garbage []int

func route_c_1() { route_c_2(); sink++ }
func route_c_2() { C.churn() }

func route_bare_1() { route_bare_2(); sink++ }
func route_bare_2() { C.churn_without_frame_pointer() }

func route_back_1()   { C.call_back() }
func route_thread_1() { C.call_back_from_thread() }

//export route_back_2
func route_back_2() {
	for i := 0; i < 50000; i++ {
		sink ^= i // is called by C
	}
}

func route_heap_1() { route_heap_2(); sink++ }
func route_heap_2() { garbage = make([]int, 1<<16) }

func route_vdso_1() { route_vdso_2(); sink++ }
func route_vdso_2() {
	for i := 0; i < 1500; i++ {
		sink += time.Now().Second()
	}
}

func route_grow_1() { sink += descend(2000) }
func descend(levels int) int {
	if levels == 0 {
		return 0
	}
	return descend(levels-1) + 1
}

func cpuMillis() int64 {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return (usage.Utime.Nano() + usage.Stime.Nano()) / 1e6
}

//go:noinline
func travel(route func(), done chan bool) {
	route()
	done <- true
}

func main() {
	routes := map[string]func(){"c": route_c_1, "bare": route_bare_1, "back": route_back_1,
		"heap": route_heap_1, "vdso": route_vdso_1, "grow": route_grow_1, "thread": route_thread_1}
	done := make(chan bool)
	for cpuMillis() < 1000 {
		for _, name := range os.Args[1:] {
			go travel(routes[name], done)
			<-done
		}
	}
}
