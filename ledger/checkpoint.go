package ledger

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// FirstEpoch is the epoch in which a ledger starts.
const FirstEpoch = 1

// A Checkpoint states a tree's size and root. Its text is
//
//	podwright/LEDGER/EPOCH
//	size
//	base64 root
type Checkpoint struct {
	Ledger string
	Epoch  int64
	Size   int64
	Root   tlog.Hash
	// Signer is the name and hash of the key that vouches for it. Only Open
	// sets it.
	Signer string
}

var (
	checkpointText = regexp.MustCompile(`^podwright/([\w.-]+)/([1-9]\d{0,17})\n(0|[1-9]\d{0,17})\n(\S+)\n\n`)
	keyLine        = regexp.MustCompile(`^[!-~]+\+[0-9a-f]{8}\+[A-Za-z0-9+/]{44}\n$`)

	errNotCheckpoint = errors.New("is not a checkpoint: it should be podwright/LEDGER/EPOCH, a size, a root, an empty line and a signature")
)

// Sign returns the checkpoint as a signed note.
func (c Checkpoint) Sign(key note.Signer) ([]byte, error) {
	text := fmt.Sprintf("podwright/%s/%d\n%d\n%s\n", c.Ledger, c.Epoch, c.Size, c.Root)
	return note.Sign(&note.Note{Text: text}, key)
}

// ParseCheckpoint reads what a signed note claims, and checks no signature.
func ParseCheckpoint(signed []byte) (Checkpoint, error) {
	m := checkpointText.FindSubmatch(signed)
	if m == nil || len(m[0]) != bytes.LastIndex(signed, []byte("\n\n"))+2 {
		return Checkpoint{}, errNotCheckpoint
	}
	epoch, err1 := strconv.ParseInt(string(m[2]), 10, 64)
	size, err2 := strconv.ParseInt(string(m[3]), 10, 64)
	root, err3 := tlog.ParseHash(string(m[4]))
	if errors.Join(err1, err2, err3) != nil {
		return Checkpoint{}, errNotCheckpoint
	}
	return Checkpoint{Ledger: string(m[1]), Epoch: epoch, Size: size, Root: root}, nil
}

// Keys are the verifier keys that a checkpoint may be signed by.
type Keys []note.Verifier

// ParseKeys reads one verifier key a line.
func ParseKeys(text []byte) (Keys, error) {
	var keys Keys
	for line := range strings.Lines(string(text)) {
		key, err := note.NewVerifier(strings.TrimSuffix(line, "\n"))
		if err != nil || !keyLine.MatchString(line) {
			return nil, fmt.Errorf("line %d is not a verifier key followed by a line feed", len(keys)+1)
		}
		keys = append(keys, key)
	}
	if len(keys) == 0 {
		return nil, errors.New("holds no key")
	}
	return keys, nil
}

// Open returns the checkpoint in a note that one of the keys has signed. Its
// errors read on from the note's name.
func (k Keys) Open(signed []byte) (Checkpoint, error) {
	c, err := ParseCheckpoint(signed)
	if err != nil {
		return Checkpoint{}, err
	}
	n, err := note.Open(signed, note.VerifierList(k...))
	if unknown, ok := errors.AsType[*note.UnverifiedNoteError](err); ok {
		sig := unknown.Note.UnverifiedSigs[0]
		return Checkpoint{}, fmt.Errorf("is signed by %q, which is not a known key: one of the two ledgers was signed anew, or they are unrelated", keyID(sig))
	}
	if err == nil {
		// note.Open ignores the spare bits of base64, and no byte may be free to change.
		_, err = base64.StdEncoding.Strict().DecodeString(n.Sigs[0].Base64)
	}
	if err != nil {
		return Checkpoint{}, errors.New("has a signature that does not hold")
	}
	c.Signer = keyID(n.Sigs[0])
	return c, nil
}

func keyID(sig note.Signature) string { return fmt.Sprintf("%s+%08x", sig.Name, sig.Hash) }

// tidy undoes what mail and editors do to a note that someone has kept.
func tidy(signed []byte) []byte {
	var b bytes.Buffer
	for line := range bytes.Lines(bytes.TrimSpace(bytes.TrimPrefix(signed, []byte("\ufeff")))) {
		b.Write(bytes.TrimSpace(line))
		b.WriteByte('\n')
	}
	return b.Bytes()
}
