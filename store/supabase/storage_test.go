package supabase_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/podwright/podwright/sql/pgtest"
	"github.com/podwright/podwright/store"
	"github.com/podwright/podwright/store/supabase"
	"github.com/podwright/podwright/store/supabase/storagetest"
)

type storageRig struct {
	*testing.T
	*storagetest.Server
	files *supabase.Files
	conn  *pgx.Conn
}

func newStorageRig(t *testing.T) storageRig {
	db := pgtest.Project(t)
	r := storageRig{T: t, Server: storagetest.New(t, db)}
	var err error
	r.conn, err = pgx.Connect(t.Context(), db.AdminURL)
	r.ok(err)
	t.Cleanup(func() { _ = r.conn.Close(context.Background()) })
	// The slow insert makes sure that racing uploads overlap.
	_, err = r.conn.Exec(t.Context(), `
		insert into storage.buckets values ('pod-p-incoming', 'i'), ('pod-p-documents', 'd');
		create function refuse() returns trigger language plpgsql as $$ begin
			if tg_op = 'INSERT' then perform pg_sleep(0.05); return new; end if;
			raise insufficient_privilege using message = 'write-once';
		end $$;
		create trigger slow before insert on storage.objects for each row when (new.bucket_id = 'pod-p-documents') execute function refuse();
		create trigger once before update or delete on storage.objects for each row when (old.bucket_id = 'pod-p-documents') execute function refuse()`)
	r.ok(err)
	r.files = r.open(r.URL+"/", r.ServiceKey+"\n", "p")
	return r
}

func (r storageRig) open(url, key, pod string) *supabase.Files {
	files, err := supabase.NewFiles(url, key, pod)
	r.ok(err)
	return files
}

func (r storageRig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r storageRig) refused(err error, want string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), r.ServiceKey) || errors.Is(err, store.ErrNotFound) {
		r.Errorf("got %v, want %q, without the key and not ErrNotFound", err, want)
	}
}

func TestStorageKeepsDocumentsOnce(t *testing.T) {
	r, ctx := newStorageRig(t), t.Context()
	data := []byte("\x00\xff a receipt")
	var racers errgroup.Group
	for range 8 {
		racers.Go(func() error {
			_, err := r.files.Put(ctx, store.Documents, data)
			return err
		})
	}
	r.ok(racers.Wait())
	hash, err := r.files.Put(ctx, store.Documents, data)
	r.ok(err)
	r.refused(r.files.Delete(ctx, store.Documents, hash), "write-once")
	if got, err := r.files.Get(ctx, store.Documents, hash); string(got) != string(data) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := r.files.Get(ctx, store.Incoming, hash); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("from the other shelf: %v", err)
	}
	r.ok(r.files.Delete(ctx, store.Incoming, hash))
	_, err = r.open(r.URL, r.ServiceKey, "other").Get(ctx, store.Documents, hash)
	r.refused(err, "podwright provision supabase")

	r.Corrupt()
	_, err = r.files.Get(ctx, store.Documents, hash)
	r.refused(err, "no longer matches")
	_, err = r.files.Put(ctx, store.Documents, data)
	r.refused(err, "no longer matches")
	_, err = r.files.Put(ctx, store.Incoming, make([]byte, 50<<20+1))
	r.refused(err, "limit of 50 MB")
}

func TestStorageRoundTrip(t *testing.T) {
	r, ctx := newStorageRig(t), t.Context()
	r.ok(r.open(r.URL, r.LegacyKey("service_role"), "p").RoundTrip(ctx))
	r.Fail(2, http.StatusBadGateway)
	r.ok(r.files.RoundTrip(ctx))
	r.refused(r.open(r.URL, "sb_secret_other", "p").RoundTrip(ctx), "SUPABASE_SERVICE_KEY")
	r.Fail(-1, 540)
	r.refused(r.files.RoundTrip(ctx), "paused")
	r.Fail(4, http.StatusServiceUnavailable)
	r.refused(r.files.RoundTrip(ctx), "503")
	var left int
	r.ok(r.conn.QueryRow(ctx, "select count(*) from storage.objects").Scan(&left))
	if left != 0 {
		t.Errorf("%d objects are left behind", left)
	}
}

func TestStorageSettingMistakes(t *testing.T) {
	r := newStorageRig(t)
	for _, c := range [][3]string{
		{r.URL, r.AnonKey, "anon key"},
		{r.URL, "sb_publishable_x", "publishable key"},
		{r.URL, "", "missing"},
		{"http://storage.example", r.ServiceKey, "plain http"},
		{r.ServiceKey, r.ServiceKey, "SUPABASE_URL"},
		{r.URL + "/dashboard/project/ref", r.ServiceKey, "has a path"},
	} {
		_, err := supabase.NewFiles(c[0], c[1], "p")
		r.refused(err, c[2])
	}
}

func TestStorageTrustsNoOtherServer(t *testing.T) {
	r := newStorageRig(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("followed a redirect") }))
	defer elsewhere.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	put := func(h http.HandlerFunc) error {
		server := httptest.NewServer(h)
		defer server.Close()
		_, err := r.open(server.URL, r.ServiceKey, "p").Put(ctx, store.Incoming, nil)
		return err
	}
	r.refused(put(http.RedirectHandler(elsewhere.URL, http.StatusFound).ServeHTTP), "SUPABASE_URL")
	r.refused(put(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) }), "SUPABASE_URL")
	r.refused(put(func(w http.ResponseWriter, req *http.Request) {
		http.Error(w, `{"message":"no `+req.Header.Get("apikey")+`"}`, http.StatusUnauthorized)
	}), "no [key]")
	r.refused(put(func(_ http.ResponseWriter, req *http.Request) {
		cancel()
		<-req.Context().Done()
	}), "context canceled")
}
