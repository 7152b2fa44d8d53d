package ledger

import "testing"

func TestReadingAheadLosesAndRepeatsNothing(t *testing.T) {
	for _, size := range []int{0, 1, 2047, 2048, 2049, 4096, 10_000} {
		read := 0
		next, wait := readAhead(func() (int, bool) { read++; return read, read <= size })
		for want := 1; want <= size+2; want++ {
			if got, ok := next(); ok != (want <= size) || ok && got != want {
				t.Fatalf("of %d, number %d is %d, %v", size, want, got, ok)
			}
		}
		wait()
	}
}
