package webhook

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	maxBody     = 50 << 20
	bodyLimit   = "the body is past the limit of 50 MB: send it as several requests"
	smallBody   = 64 << 10
	maxInMemory = maxBody
	maxOnDisk   = 1 << 30
	bodyTimeout = 5 * time.Minute
)

var errNoRoom = errors.New("too many large bodies are arriving at once")

// receive reads a body. A large one waits on disk until it is whole and there is
// room for it in memory, so a slow or stalled caller keeps nobody else waiting.
func (t *Trigger) receive(w http.ResponseWriter, r *http.Request, disk *semaphore.Weighted) (body []byte, release func(), err error) {
	// Only a writer with no connection behind it has no deadlines.
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(bodyTimeout))
	src := http.MaxBytesReader(w, r.Body, maxBody)
	head, err := io.ReadAll(io.LimitReader(src, smallBody))
	if err != nil || len(head) < smallBody {
		return head, func() {}, unread(err)
	}
	file, err := os.CreateTemp("", "podwright-body-")
	if err != nil {
		return nil, nil, err
	}
	s := &spool{file: file, disk: disk}
	defer s.discard()
	if _, err := io.Copy(s, io.MultiReader(bytes.NewReader(head), src)); err != nil {
		return nil, nil, unread(err)
	}
	if err := t.memory.Acquire(r.Context(), s.size); err != nil {
		return nil, nil, err
	}
	release = func() { t.memory.Release(s.size) }
	body = make([]byte, s.size)
	if _, err := file.ReadAt(body, 0); err != nil {
		release()
		return nil, nil, err
	}
	return body, release, nil
}

// unread tells the caller's faults from our own.
func unread(err error) error {
	switch {
	case err == nil, errors.Is(err, errNoRoom), errors.As(err, new(*fs.PathError)):
		return err
	case errors.As(err, new(*http.MaxBytesError)):
		return tooLarge(bodyLimit)
	}
	return malformed("the body did not arrive whole: send it again")
}

// A spool is a temporary file that pays for each byte as it arrives.
type spool struct {
	file *os.File
	disk *semaphore.Weighted
	size int64
}

func (s *spool) Write(p []byte) (int, error) {
	if !s.disk.TryAcquire(int64(len(p))) {
		return 0, errNoRoom
	}
	s.size += int64(len(p))
	return s.file.Write(p)
}

func (s *spool) discard() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
	s.disk.Release(s.size)
}
