// Package apitest stands in for Supabase's Management API. Every project on it
// is the one test database, which it also gives as the project's pooler.
package apitest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/podwright/podwright/sql/pgtest"
)

// A Server has one organization with one healthy project, named "existing".
type Server struct {
	URL, Token string
	Org        string // the organization's slug
	Ref        string // the existing project's

	t          testing.TB
	db         *pgtest.DB
	admin      *url.URL
	serviceKey string

	mu       sync.Mutex
	projects []*project
	statuses []string
	faults   []Fault
}

// A Fault spoils one request.
type Fault struct {
	Route   string // as in "POST /v1/projects"; the next request that starts so
	Status  int
	Message string
	Applied bool // the request takes effect, and only its answer is lost
}

// New starts a server that ends with the test. It reveals serviceKey as the
// secret key, or as the legacy service_role key if it has no sb_secret_ prefix.
func New(t testing.TB, db *pgtest.DB, serviceKey string) *Server {
	t.Helper()
	admin, err := url.Parse(db.AdminURL)
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Token: "sbp_" + rand.Text(), Org: "client", Ref: newRef(), t: t, db: db, admin: admin, serviceKey: serviceKey}
	s.projects = []*project{{Ref: s.Ref, Name: "existing", Org: s.Org, Status: healthy, user: admin.User.Username()}}
	server := httptest.NewServer(s.guard(s.routes()))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Fail queues faults. A 429 comes with X-RateLimit-Reset: 1.
func (s *Server) Fail(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, faults...)
}

// Statuses sets what the next readings of a project say. The last one stays.
func (s *Server) Statuses(statuses ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.statuses = statuses
}

// Created counts the projects made through the API.
func (s *Server) Created() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.projects) - 1
}

func (s *Server) guard(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if r.Header.Get("Authorization") != "Bearer "+s.Token {
			refuse(w, http.StatusUnauthorized, "Unauthorized")
			return
		}
		if len(s.faults) == 0 || !strings.HasPrefix(r.Method+" "+r.URL.Path, s.faults[0].Route) {
			next.ServeHTTP(w, r)
			return
		}
		fault := s.faults[0]
		s.faults = s.faults[1:]
		if fault.Applied {
			next.ServeHTTP(httptest.NewRecorder(), r)
		}
		w.Header().Set("X-RateLimit-Reset", "1")
		refuse(w, fault.Status, fault.Message)
	}
}

// login makes a member of postgres, or gives it a new password. Other tests
// share postgres itself, so its password must stay.
func (s *Server) login(role, password, then string) {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, s.db.SuperURL)
	if err == nil {
		defer func() { _ = conn.Close(ctx) }()
		_, err = conn.Exec(ctx, "do $$ begin create role "+role+" login noinherit in role postgres; exception when duplicate_object then end $$;"+
			"alter role "+role+" password '"+strings.ReplaceAll(password, "'", "''")+"';"+then)
	}
	if err != nil {
		s.t.Errorf("apitest: %v", err)
	}
}

func newRef() string { return strings.ToLower(rand.Text()[:20]) }

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, map[string]string{"message": message})
}
