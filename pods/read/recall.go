package read

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// maxHeld is how many bytes a Reading keeps of uploads that can be loaded again.
const maxHeld = MaxMailSize

// Bytes returns the document's content. Of a large request it loads the upload
// again, so ask for documents in their order, from one goroutine.
func (d Document) Bytes() ([]byte, error) {
	if d.recall == nil {
		return d.Data, nil
	}
	return d.recall()
}

// upload takes a file of the request itself. Unless it is the last, it is let go
// if the request holds too much already.
func (q *request) upload(u Upload, last bool) (err error) {
	if u.Load != nil {
		if u.Data, err = u.Load(); err != nil {
			return err
		}
	}
	first := len(q.Documents)
	if _, err := q.take(u, u.Data, 0); err != nil {
		return err
	}
	added := q.Documents[first:]
	for _, doc := range added {
		q.held += len(doc.Data)
	}
	if u.Load == nil || last || q.held <= maxHeld {
		return nil
	}
	load := u.Load
	for i := range added {
		file := added[i].File
		added[i].Data, added[i].recall = nil, func() ([]byte, error) {
			if _, ok := q.recalled[file.SHA256]; !ok {
				q.recalled = map[string][]byte{}
				data, err := load()
				if err != nil {
					return nil, err
				}
				q.gather(data)
			}
			if data, ok := q.recalled[file.SHA256]; ok {
				return data, nil
			}
			return nil, fmt.Errorf("%s changed while it was being read; send it again", file.Name)
		}
	}
	return nil
}

// gather notes data, and all that is attached to it, if the request has it.
func (q *request) gather(data []byte) {
	hash := hashOf(data)
	at, known := q.byHash[hash]
	if !known {
		return
	}
	if q.recalled[hash] = data; q.Documents[at].File.Media != mailMedia {
		return
	}
	if m, _, err := openMail(data); err == nil {
		for _, p := range m.files {
			q.gather(p.Content)
		}
	}
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
