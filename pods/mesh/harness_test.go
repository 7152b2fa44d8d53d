package mesh_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/podwright/podwright/intake"
	"github.com/podwright/podwright/pods"
	"github.com/podwright/podwright/pods/archive"
	"github.com/podwright/podwright/pods/cases"
	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/pods/mesh"
	"github.com/podwright/podwright/pods/read"
	"github.com/podwright/podwright/store"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// A rig is a whole pod on a real store, with a clock that the test moves.
type rig struct {
	t      failer
	ctx    context.Context
	desk   *desk.Desk
	mesh   *mesh.Mesh
	faults *faults
	files  pods.Files
	log    *lockedBuffer
	offset atomic.Int64
}

// monday is 09:30 in London.
var monday = time.Date(2026, 1, 5, 9, 30, 0, 0, time.UTC)

var terminal = cases.Via{Channel: cases.Terminal, User: "tester"}

// newRig casts a starter. Each pair of edits replaces text in its pod.yaml.
func newRig(t *testing.T, starter string, edits ...string) *rig {
	t.Helper()
	dir := t.TempDir()
	st, files := openStore(t, dir)
	t.Cleanup(func() { _ = st.Close() })
	r := &rig{t: t, ctx: t.Context(), faults: &faults{Store: st, files: files}, log: &lockedBuffer{}}
	r.desk = desk.New(r.faults, faultyFiles{r.faults}, func() time.Time { return monday.Add(time.Duration(r.offset.Add(1000))) })
	notary := archive.NewNotary(st, filepath.Join(dir, "keys"))
	r.mesh = &mesh.Mesh{Desk: r.desk, Notary: notary, Log: slog.New(slog.NewTextHandler(r.log, nil))}

	if castStarters[starter] == nil {
		castStarters[starter] = r.cast(starter)
	}
	r.files = maps.Clone(castStarters[starter])
	_, err := notary.Found(r.ctx)
	r.must(err)
	r.apply(edits...)
	return r
}

func (r *rig) cast(starter string) pods.Files {
	answers, err := intake.Starter(starter)
	r.must(err)
	files, err := intake.StarterFiles(starter)
	r.must(err)
	delete(files, intake.FileName)
	files["pod.yaml"], err = intake.Cast(answers)
	r.must(err)
	maps.Copy(files, intake.Skills(answers))
	return files
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r *rig) edited(edits ...string) pods.Files {
	r.t.Helper()
	text := string(r.files["pod.yaml"])
	for pair := range slices.Chunk(edits, 2) {
		if !strings.Contains(text, pair[0]) {
			r.t.Fatalf("pod.yaml has no %q:\n%s", pair[0], text)
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	files := pods.Files{}
	for name, data := range r.files {
		files[name] = data
	}
	files["pod.yaml"] = []byte(text)
	return files
}

func (r *rig) apply(edits ...string) {
	r.t.Helper()
	r.files = r.edited(edits...)
	r.must(r.desk.Apply(r.ctx, r.files, terminal))
}

func (r *rig) pass(d time.Duration) { r.offset.Add(int64(d)) }

func (r *rig) run() {
	r.t.Helper()
	r.must(r.mesh.UntilIdle(r.ctx))
}

func request(as, name, content string) desk.Request {
	return desk.Request{As: as, Via: terminal, Uploads: []read.Upload{{Name: name, Data: []byte(content)}}}
}

func (r *rig) submit(req desk.Request) []string {
	r.t.Helper()
	receipt, err := r.desk.Submit(r.ctx, req)
	r.must(err)
	return receipt.Cases
}

// open submits a request in JSON and runs the pod.
func (r *rig) open(as, body string) string {
	r.t.Helper()
	id := r.submit(request(as, "request.json", body))[0]
	r.run()
	return id
}

func (r *rig) show(id string) desk.View {
	r.t.Helper()
	v, err := r.desk.Show(r.ctx, id)
	r.must(err)
	return v
}

func (r *rig) try(id string, word cases.Word, by string) error {
	_, err := r.desk.Decide(r.ctx, id, cases.Decision{Word: word, By: by, Via: terminal, Digest: r.show(id).Digest})
	return err
}

func (r *rig) decide(id string, word cases.Word, by ...string) {
	r.t.Helper()
	for _, person := range by {
		r.must(r.try(id, word, person))
		r.run()
	}
}

func (r *rig) tryAnswer(id, by string, item int, pairs ...string) error {
	a := desk.Answer{By: by, Via: terminal, Note: "see the values"}
	for _, pair := range pairs {
		field, text, _ := strings.Cut(pair, "=")
		a.Set = append(a.Set, desk.Typed{Ref: pods.Ref{Item: item, Field: field}, Text: text})
	}
	_, err := r.desk.Answer(r.ctx, id, a)
	return err
}

func (r *rig) answer(id, by string, item int, pairs ...string) {
	r.t.Helper()
	r.must(r.tryAnswer(id, by, item, pairs...))
	r.run()
}

// expect checks that the case's state, in words, has this in it.
func (r *rig) expect(id, state string) desk.View {
	r.t.Helper()
	v := r.show(id)
	if got := v.Case.State(); !strings.Contains(got, state) {
		r.t.Fatalf("the case is %q, want %q", got, state)
	}
	if (v.Document != nil) != (v.Status == cases.Done) {
		r.t.Fatalf("the case is %s and its document is %v", v.Status, v.Document)
	}
	return v
}

func (r *rig) refused(err error, want string) {
	r.t.Helper()
	if !errors.As(err, new(cases.Refusal)) || !strings.Contains(err.Error(), want) {
		r.t.Fatalf("got %v, want a refusal with %q", err, want)
	}
}

func (r *rig) flagged(id, want string) {
	r.t.Helper()
	if flags := r.show(id).Flags; !slices.ContainsFunc(flags, func(f string) bool { return strings.Contains(f, want) }) {
		r.t.Fatalf("the flags are %q, want one with %q", flags, want)
	}
}

func (r *rig) kinds(id string) []string {
	r.t.Helper()
	var kinds []string
	for leaf, err := range r.desk.Store.Entries(r.ctx, store.EntryQuery{Case: id}) {
		r.must(err)
		e, err := leaf.Entry()
		r.must(err)
		kinds = append(kinds, e.Kind)
	}
	return kinds
}

func (r *rig) rows(table store.TableName) int {
	r.t.Helper()
	n := 0
	for _, err := range r.desk.Store.Rows(r.ctx, store.RowQuery{Table: table}) {
		r.must(err)
		n++
	}
	return n
}

func (r *rig) verify() {
	r.t.Helper()
	r.must(r.mesh.Notary.Seal(r.ctx))
	report, err := r.mesh.Notary.Verify(r.ctx, nil)
	if r.must(err); !report.OK() || report.Entries == 0 {
		r.t.Fatalf("the ledger does not verify: %+v", report)
	}
}

// text is what a document says.
func (r *rig) text(f *cases.File) string {
	r.t.Helper()
	pdf, err := r.desk.Files.Get(r.ctx, store.Documents, f.SHA256)
	r.must(err)
	cmd := exec.Command("pdftotext", "-", "-")
	cmd.Stdin = bytes.NewReader(pdf)
	out, err := cmd.Output()
	r.must(err)
	return strings.Join(strings.Fields(string(out)), " ")
}

// tamper changes a stored case behind the desk's back, as a bug would.
func (r *rig) tamper(id string, change func(*cases.Case)) {
	r.t.Helper()
	row, err := store.Cases.Get(r.ctx, r.desk.Store, id)
	r.must(err)
	change(&row.Value)
	var ch store.Change
	r.must(store.Cases.Put(&ch, row))
	r.must(r.desk.Store.Commit(r.ctx, ch))
}

var errBroken = errors.New("the disk is broken")

// faults fails commits and files on demand.
type faults struct {
	store.Store
	files       store.Files
	commits     atomic.Int64
	failCommit  atomic.Int64 // the commit with this number fails
	afterCommit atomic.Bool  // and does so after it was saved
	failFiles   atomic.Bool
	failGets    atomic.Bool
	documents   atomic.Int64
}

func (f *faults) Commit(ctx context.Context, ch store.Change) error {
	if f.commits.Add(1) != f.failCommit.Load() {
		return f.Store.Commit(ctx, ch)
	}
	if f.afterCommit.Load() {
		return errors.Join(errBroken, f.Store.Commit(ctx, ch))
	}
	return errBroken
}

type faultyFiles struct{ *faults }

func (f faultyFiles) Put(ctx context.Context, shelf store.Shelf, data []byte) (string, error) {
	if f.failFiles.Load() {
		return "", errBroken
	}
	if shelf == store.Documents {
		f.documents.Add(1)
	}
	return f.files.Put(ctx, shelf, data)
}

func (f faultyFiles) Delete(ctx context.Context, shelf store.Shelf, hash string) error {
	return f.files.Delete(ctx, shelf, hash)
}

func (f faultyFiles) Get(ctx context.Context, shelf store.Shelf, hash string) ([]byte, error) {
	if f.failGets.Load() {
		return nil, errBroken
	}
	return f.files.Get(ctx, shelf, hash)
}

type lockedBuffer struct {
	mu sync.Mutex
	b  strings.Builder
}

func (l *lockedBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.b.Write(p)
}

func (l *lockedBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.b.String()
}
