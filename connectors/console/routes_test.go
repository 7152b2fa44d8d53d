package console

import (
	"net/http"
	"strings"
	"testing"

	"github.com/podwright/podwright/pods/desk"
	"github.com/podwright/podwright/store/devjson"
)

func TestEveryRouteAsEveryone(t *testing.T) {
	s := newSite(t, "expenses")
	id := s.openCase("joiner", "private-receipt.txt", cafeReceipt)
	s.do("manager", id, "decide", "word", "approve").to()
	s.do("director", id, "decide", "word", "approve").to()
	fill := strings.NewReplacer("{$}", "", "{id}", id, "{hash}", s.stands(id, "done").Files[0].SHA256,
		"{name}", "claim", "{token}", "UNKNOWN", "{file}", "app.css")

	// Finance is sent the document, so the other requester is new.
	s.apply("people:\n", "people:\n  - {id: other, name: Apprentice, email: other@example.test}\n")
	people := [4]string{"", "other", "manager", "lead"}
	all := func(status int) [4]int { return [4]int{status, status, status, status} }
	theirs, deeds, owners := [4]int{303, 404, 200, 200}, [4]int{401, 404, 409, 409}, [4]int{303, 403, 403, 200}
	want := map[string][4]int{
		"GET /": all(404), "GET /healthz": all(200), "GET /readyz": all(200), "GET /static/{file}": all(200),
		"GET /signin": all(200), "POST /signin": all(303), "GET /signin/{token}": all(200), "POST /signin/{token}": all(422),
		"POST /signout": all(303),
		"GET /{$}":      {303, 200, 200, 200}, "GET /requests": {303, 200, 200, 200},
		"GET /forms/{name}": {303, 200, 200, 200}, "POST /forms/{name}": {401, 422, 422, 422},
		"GET /cases/{id}": theirs, "GET /cases/{id}/files/{hash}": theirs, "GET /cases/{id}/document": theirs,
		"POST /cases/{id}/decide": deeds, "POST /cases/{id}/answer": deeds, "POST /cases/{id}/amend": deeds,
		"POST /cases/{id}/withdraw": deeds, "POST /cases/{id}/settle": {401, 403, 403, 409},
	}
	for _, rt := range s.routes {
		method, path, _ := strings.Cut(rt.pattern, " ")
		statuses, listed := want[rt.pattern]
		if strings.HasPrefix(path, "/inspect") {
			statuses = owners
		} else if !listed {
			t.Fatalf("the table does not say who may use %s", rt.pattern)
		}
		if path == "/" {
			path = "/nowhere"
		}
		for i, who := range people {
			s.get(who, "/healthz") // signs them in
			before := s.revisions()
			got := s.send(who, formRequest(method, fill.Replace(path)))
			if got.Code != statuses[i] {
				t.Errorf("%s as %q: status %d, want %d", rt.pattern, who, got.Code, statuses[i])
			}
			if i < 2 {
				got.lacks("private-receipt", "640.00", "Corner Cafe")
			}
			if h := got.Header(); h.Get("Cache-Control") != "no-store" || h.Get("X-Content-Type-Options") != "nosniff" ||
				h.Get("Referrer-Policy") != "same-origin" || !strings.HasPrefix(h.Get("Content-Security-Policy"), "default-src 'none'") {
				t.Errorf("%s as %q has the headers %v", rt.pattern, who, h)
			}
			if path == "/signout" {
				delete(s.sessions, who)
			} else if s.revisions() != before {
				t.Errorf("%s as %q changed the store", rt.pattern, who)
			}
		}
	}
}

func TestOtherSitesAndHostsAreRefused(t *testing.T) {
	s := newSite(t, "expenses")
	id := s.openCase("joiner", "receipt.txt", cafeReceipt)
	seen := s.get("manager", "/cases/"+id).field("seen")
	for _, header := range [][2]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "http://127.0.0.1:9"}, {"Origin", "null"}} {
		r := formRequest("POST", "/cases/"+id+"/decide", "word", "approve", "seen", seen)
		r.Header.Set(header[0], header[1])
		s.send("manager", r).is(403, "another site")
	}
	s.stands(id, "approval by manager")

	o := s.Options
	o.PublicURL = "https://pod.example.test"
	s.server = newServer(o)
	for host, status := range map[string]int{
		"localhost:1": 200, "[::1]:1": 200, "POD.example.test": 200, "": 421, "other.example.test": 421, "localhost.example.test": 421,
	} {
		for path, status := range map[string]int{"/signin": status, "/healthz": 200, "/readyz": 200} {
			r := formRequest("GET", path)
			r.Host = host
			s.send("", r).is(status).lacks("Joinery")
		}
	}
	i := s.invite("manager")
	if c := s.post("", "/signin/"+i.Link, "code", i.Code).Header().Get("Set-Cookie"); !strings.Contains(c, "Secure") {
		t.Fatalf("under https the cookie is %s", c)
	}
}

func TestAPodThatHasNotRunIsNotReady(t *testing.T) {
	s := newSite(t, "expenses")
	st, err := devjson.Open(t.TempDir())
	s.must(err)
	defer func() { _ = st.Close() }()
	s.server = newServer(Options{Desk: desk.New(st, st.Files(), s.Desk.Now)})
	s.get("", "/readyz").is(503, "not ready")
	s.get("", "/healthz").is(200)
}

func TestSigningInAndOut(t *testing.T) {
	s := newSite(t, "expenses")
	if to := s.get("", "/requests?page=2").to(); to != "/signin?next=%2Frequests%3Fpage%3D2" {
		t.Fatalf("nobody is sent to %s", to)
	}
	before := s.revisions()
	if s.post("", "/signin", "address", "nobody@example.test").to() != s.post("", "/signin", "address", "joiner@example.test").to() {
		t.Fatal("the answer says who is in the pod")
	}
	if s.revisions() == before {
		t.Fatal("no message was queued")
	}
	for next, want := range map[string]string{
		"/requests": "/requests", "//other.example.test": "/", `/./\other.example.test`: "/", "https://other.example.test": "/", "/\t/other.example.test": "/",
	} {
		i := s.invite("joiner")
		s.post("", "/signin/"+i.Link, "code", "wrong").is(422, "not the code")
		got := s.post("", "/signin/"+i.Link, "code", i.Code, "next", next)
		cookie, err := http.ParseSetCookie(got.Header().Get("Set-Cookie"))
		s.must(err)
		if got.to() != want || cookie.Name != "podwright-8123" || !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode {
			t.Fatalf("next=%q leads to %s with %v", next, got.to(), cookie)
		}
		s.sessions["joiner"] = cookie.Value
	}
	s.get("joiner", "/").is(200, "Site Joiner")
	s.post("joiner", "/signout").to()
	s.get("joiner", "/").is(303)
}

func TestUploadsNeverRun(t *testing.T) {
	s := newSite(t, "expenses")
	for name, content := range map[string]string{
		"page.html": "<!doctype html><html><script>alert(1)</script>", "fake.png": `<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>`,
	} {
		id := s.openCase("joiner", name, content)
		s.get("joiner", "/cases/"+id).is(200, name).lacks("<script", `alt="The picture`)
		h := s.get("joiner", "/cases/"+id+"/files/"+s.stands(id, "").Files[0].SHA256).is(200, content).Header()
		if h.Get("Content-Type") != "application/octet-stream" || !strings.HasPrefix(h.Get("Content-Disposition"), "attachment") ||
			!strings.Contains(h.Get("Content-Security-Policy"), "sandbox") {
			t.Errorf("%s is sent with %v", name, h)
		}
	}
}

func TestNobodyReachesAnothersRequest(t *testing.T) {
	s := newSite(t, "expenses")
	theirs, mine := s.openCase("joiner", "private-receipt.txt", cafeReceipt), s.openCase("finance", "mine.txt", "Total: 5.00")
	s.get("finance", "/cases/"+mine+"/files/"+s.stands(theirs, "").Files[0].SHA256).is(404)
	s.get("joiner", "/requests").is(200, "private-receipt").lacks("mine.txt")

	s.apply("joiner@example.test", "successor@example.test",
		"people:\n", "people:\n  - {id: foreman, name: Foreman, email: joiner@example.test}\n")
	delete(s.sessions, "joiner")
	s.get("joiner", "/requests").is(200).lacks("private-receipt")
}
