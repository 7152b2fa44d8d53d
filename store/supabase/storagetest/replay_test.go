package storagetest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/sql/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type exchange struct {
	Case, Method, Path string
	Status             int
	ReqHeaders         map[string]string `json:"req_headers"`
	ReqBody            string            `json:"req_body"`
	RespHeaders        map[string]string `json:"resp_headers"`
	RespBody           string            `json:"resp_body"`
}

// recordedProject is the state that the recording made by other routes, or by SQL.
const recordedProject = `
insert into storage.buckets values ('b1', 'b1', false, 1000, '{text/plain,image/*}');
insert into storage.buckets values ('worm', 'worm'), ('race', 'race');
create function storage.write_once() returns trigger language plpgsql as $$
begin raise insufficient_privilege using message = 'object ' || old.name || ' is write-once'; end $$;
create trigger write_once before delete or update of version, name, bucket_id on storage.objects
  for each row when (old.bucket_id = 'worm') execute function storage.write_once();
do $$ begin create role custom; exception when duplicate_object then end $$;
grant usage on schema storage to custom;
grant select, insert, update on storage.objects to custom;
create policy custom on storage.objects to custom using (bucket_id = 'race')`

var (
	// Left out: single buckets, and info, signing, listing, moving, copying and bulk deletion of objects.
	leftOut = regexp.MustCompile(`^(POST /bucket|\w+ /bucket/|\w+ /object/(info|sign|list|list-v2)/|\w+ /object/[^/]+$)`)
	uuid    = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

func TestAnswersAsRecorded(t *testing.T) {
	path := os.Getenv("PODWRIGHT_STORAGE_EXCHANGES")
	if path == "" {
		t.Skip("PODWRIGHT_STORAGE_EXCHANGES names no recording of the real server")
	}
	recording, err := os.ReadFile(path)
	must(t, err)
	s := New(t, pgtest.Project(t))
	_, err = s.pool.Exec(t.Context(), recordedProject)
	must(t, err)
	var replayed int
	var skipped []string
	for line := range bytes.Lines(recording) {
		var e exchange
		must(t, json.Unmarshal(line, &e))
		if leftOut.MatchString(e.Method + " " + e.Path) {
			skipped = append(skipped, e.Case)
			continue
		}
		replayed++
		want := []any{e.Status, e.RespHeaders["content-type"], normal(e.RespBody)}
		if diff := cmp.Diff(want, replay(t, s, e)); diff != "" {
			t.Errorf("%s, %s %s (-recorded +stand-in):\n%s", e.Case, e.Method, e.Path, diff)
		}
	}
	if replayed == 0 {
		t.Error("the recording has no exchange for a served route")
	}
	t.Logf("replayed %d; left out %d: %s", replayed, len(skipped), strings.Join(skipped, ", "))
}

func replay(t *testing.T, s *Server, e exchange) []any {
	if e.Case == "too big" {
		e.ReqBody = strings.Repeat(e.ReqBody, 4) // the recording cuts bodies short
	}
	req, err := http.NewRequestWithContext(t.Context(), e.Method, s.URL+"/storage/v1"+e.Path, strings.NewReader(e.ReqBody))
	must(t, err)
	for name, value := range e.ReqHeaders {
		req.Header.Set(name, value)
	}
	if key := keyFor(s, e.Case); key != "" {
		req.Header.Set("Authorization", "Bearer "+key)
	}
	resp, err := http.DefaultClient.Do(req)
	must(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	must(t, err)
	return []any{resp.StatusCode, resp.Header.Get("Content-Type"), normal(string(body))}
}

// keyFor goes by the case's name, as the recording holds no keys.
func keyFor(s *Server, name string) string {
	switch {
	case name == "no auth":
		return ""
	case strings.HasPrefix(name, "opaque key"):
		return s.ServiceKey
	case strings.HasSuffix(name, "anon"):
		return s.AnonKey
	case strings.HasPrefix(name, "custom role"):
		return s.LegacyKey("custom")
	}
	return s.LegacyKey("service_role")
}

func normal(body string) any {
	var v any
	if json.Unmarshal([]byte(uuid.ReplaceAllString(body, "ID")), &v) != nil {
		return body
	}
	return v
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
