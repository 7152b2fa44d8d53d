package ledger

// readAhead calls read on another goroutine, one batch ahead of next. Once wait
// has returned, read is called no more.
func readAhead[T any](read func() (T, bool)) (next func() (T, bool), wait func()) {
	const size = 2048
	coming := make(chan []T, 1)
	fill := func(batch []T) {
		for len(batch) < size {
			v, ok := read()
			if !ok {
				break
			}
			batch = append(batch, v)
		}
		if coming <- batch; len(batch) < size {
			close(coming)
		}
	}
	go fill(nil)
	var batch []T
	var taken int
	return func() (v T, ok bool) {
		if taken == len(batch) {
			used := batch[:0]
			if batch, taken = <-coming, 0; len(batch) == size {
				go fill(used)
			}
			if len(batch) == 0 {
				return v, false
			}
		}
		taken++
		return batch[taken-1], true
	}, func() { <-coming }
}
