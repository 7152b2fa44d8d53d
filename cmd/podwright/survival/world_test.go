//go:build linux

package survival

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/jackc/pgx/v5"

	"github.com/podwright/podwright/connectors/mail/mailtest"
	"github.com/podwright/podwright/connectors/webhook"
	"github.com/podwright/podwright/provision/provisiontest"
	"github.com/podwright/podwright/sql/pgtest"
	"github.com/podwright/podwright/store/supabase/storagetest"
)

// patience is how long anything is waited for. Only a failing run uses it up.
const patience = 4 * time.Minute

// A world is one pod with everything around it.
type world struct {
	t              *testing.T
	program, store string
	rng            *rand.Rand // for the test's own goroutine only
	secret         string
	scratch        string

	box      *mailtest.IMAP
	mailer   *imapclient.Client
	db       *pgtest.DB
	dbURL    string
	storage  *storagetest.Server
	disk     *disk
	operator *node // runs commands, and no daemon
	daemons  []*node

	ctx       context.Context
	people    sync.WaitGroup
	terminals chan struct{} // one place for each person who may be at a terminal
	mailing   sync.Mutex

	mu      sync.Mutex
	changed chan struct{} // closed and replaced by update
	trap    *trap
	outages map[*outage]bool
	counts  map[string]int
	dealt   int             // the place in the cycles of doors and endings
	asked   map[string]bool // the requests that people have taken up
	seen
}

func newWorld(t *testing.T, program, store string) *world {
	w := &world{
		t: t, program: program, store: store, rng: rand.New(rand.NewPCG(*seed, 0)), secret: webhook.NewSecret(),
		scratch: t.TempDir(), box: mailtest.Dovecot(t), disk: newDisk(t), ctx: t.Context(), terminals: make(chan struct{}, 3),
		changed: make(chan struct{}), outages: map[*outage]bool{}, counts: map[string]int{}, asked: map[string]bool{},
	}
	t.Cleanup(w.explainFailure)
	w.dealt, w.mailer = w.rng.IntN(1000), w.box.Client()
	folder, daemons := w.disk.dir, 1
	if store == postgres {
		folder, daemons = t.TempDir(), 3
		w.provision()
	}
	must(t, os.CopyFS(folder, os.DirFS("testdata")))
	w.operator = w.newNode("operator", folder)
	w.do("run", "--until-idle") // makes the key, and marks where new mail begins
	for i := range daemons {
		home := folder
		if store == postgres { // each has its own copy, as on three machines
			home = filepath.Join(t.TempDir(), "pod")
			must(t, os.CopyFS(home, os.DirFS(folder)))
		}
		w.daemons = append(w.daemons, w.newNode(fmt.Sprintf("daemon %d", i+1), home))
	}
	t.Cleanup(w.end)
	w.start(w.daemons...)
	return w
}

// provision puts the pod's tables on the disk that can be filled.
func (w *world) provision() {
	w.db = pgtest.Own(w.t)
	if w.disk.mounted {
		w.sql("create tablespace small location '" + w.disk.lendToPostgres(w.t) + "'")
		w.sql("grant create on tablespace small to public")
		w.sql("alter database postgres set default_tablespace = small")
	}
	w.storage = storagetest.New(w.t, w.db)
	w.dbURL = provisiontest.Pod(w.t, w.db, "expenses")
}

// sql runs a statement as the superuser, and returns its one column.
func (w *world) sql(statement string) []string {
	w.t.Helper()
	conn, err := pgx.Connect(w.ctx, w.db.SuperURL)
	must(w.t, err)
	defer func() { _ = conn.Close(w.ctx) }()
	rows, _ := conn.Query(w.ctx, statement, pgx.QueryExecModeSimpleProtocol)
	column, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(w.t, err)
	return column
}

// newNode gives a folder its own way to each server, so that a server knows who calls.
func (w *world) newNode(name, dir string) *node {
	n := &node{name: name, dir: dir}
	imap := newProxy(w.t, w.box.Addr, nil)
	n.proxies = []*proxy{imap}
	n.env = []string{
		"GORACE=atexit_sleep_ms=0", "HOME=" + w.scratch, "PODWRIGHT_API_SECRET=" + w.secret,
		"PODWRIGHT_POST_ADDRESS=" + w.box.User, "PODWRIGHT_POST_PASSWORD=" + w.box.Password,
		"PODWRIGHT_POST_IMAP_URL=imap://" + imap.addr, "PODWRIGHT_POST_SMTP_URL=" + w.serveSMTP(n),
		"PODWRIGHT_BOOKS_URL=" + w.serveBooks(n), "PODWRIGHT_BOOKS_SECRET=" + w.secret,
	}
	if w.store == postgres {
		u, err := url.Parse(w.dbURL)
		must(w.t, err)
		db := newProxy(w.t, u.Host, func(at spot) error { return w.pass(at, n, "") })
		n.proxies, u.Host = append(n.proxies, db), db.addr
		n.env = append(n.env, "PODWRIGHT_STORE=supabase", "PODWRIGHT_DATABASE_URL="+u.String(),
			"SUPABASE_URL="+w.serveStorage(n), "SUPABASE_SERVICE_KEY="+w.storage.ServiceKey)
	}
	return n
}

func (w *world) end() {
	for _, n := range w.daemons {
		w.kill(n)
	}
	_ = w.mailer.Close()
	w.update(func() {}) // whoever is starting a person has done so, and no more will
	w.people.Wait()
}

// update changes what is known, and wakes whoever waits on it.
func (w *world) update(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	close(w.changed)
	w.changed = make(chan struct{})
}

func (w *world) count(what string) { w.update(func() { w.counts[what]++ }) }

// within reports whether cond, which runs under the lock, came true in time.
func (w *world) within(limit time.Duration, cond func() bool) bool {
	for timeout := time.After(limit); ; {
		w.mu.Lock()
		ok, changed := cond(), w.changed
		w.mu.Unlock()
		if ok {
			return true
		}
		select {
		case <-changed:
		case <-timeout:
			return false
		}
	}
}

// await fails the test if cond is false and nothing has arrived for too long.
func (w *world) await(what string, cond func() bool) {
	w.t.Helper()
	var mishaps []violation
	for ok, arrived := false, -1; !ok; {
		if !w.within(patience, func() bool {
			before := arrived
			mishaps, arrived, ok = w.mishaps, len(w.arrivals), cond()
			return ok || arrived > before || len(mishaps) > 0
		}) {
			w.t.Fatalf("%s: nothing moved for %v, while waiting for %s", noneStuck, patience, what)
		}
		if len(mishaps) > 0 {
			w.t.Fatalf("%s: %s", mishaps[0].invariant, mishaps[0].detail)
		}
	}
}

// pause reports whether d passed before the test ended.
func (w *world) pause(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-w.ctx.Done():
		return false
	}
}
