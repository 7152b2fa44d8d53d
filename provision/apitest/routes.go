package apitest

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"
)

const healthy = "ACTIVE_HEALTHY"

type project struct {
	Ref    string `json:"ref"`
	Name   string `json:"name"`
	Org    string `json:"organization_slug"`
	Status string `json:"status"`

	user     string
	starting bool // Storage lags behind a new project's status
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/organizations", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, []map[string]string{{"id": s.Org, "slug": s.Org, "name": "Client"}})
	})
	mux.HandleFunc("GET /v1/projects", func(w http.ResponseWriter, _ *http.Request) { answer(w, http.StatusOK, s.projects) })
	mux.HandleFunc("POST /v1/projects", s.create)
	mux.Handle("GET /v1/projects/{ref}", s.within(s.status))
	mux.Handle("GET /v1/projects/{ref}/health", s.within(health))
	mux.Handle("GET /v1/projects/{ref}/api-keys", s.within(s.keys))
	mux.Handle("GET /v1/projects/{ref}/config/database/pooler", s.within(s.poolers))
	mux.Handle("POST /v1/projects/{ref}/cli/login-role", s.within(s.loginRole))
	return mux
}

func (s *Server) within(route func(http.ResponseWriter, *http.Request, *project)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, p := range s.projects {
			if p.Ref == r.PathValue("ref") {
				route(w, r, p)
				return
			}
		}
		refuse(w, http.StatusNotFound, "Project not found")
	}
}

func (s *Server) create(w http.ResponseWriter, r *http.Request) {
	var in struct {
		Name     string
		Org      string                      `json:"organization_slug"`
		Password string                      `json:"db_pass"`
		Region   struct{ Type, Code string } `json:"region_selection"`
	}
	err := json.NewDecoder(r.Body).Decode(&in)
	if err != nil || in.Name == "" || in.Org != s.Org || in.Password == "" || in.Region.Type != "specific" || in.Region.Code == "" {
		refuse(w, http.StatusBadRequest, "name, organization_slug, db_pass or region_selection is invalid")
		return
	}
	ref := newRef()
	p := &project{Ref: ref, Name: in.Name, Org: in.Org, Status: "COMING_UP", user: "admin_" + ref, starting: true}
	s.login(p.user, in.Password, "alter role "+p.user+" set role = postgres")
	s.projects = append(s.projects, p)
	answer(w, http.StatusCreated, p)
}

func (s *Server) status(w http.ResponseWriter, _ *http.Request, p *project) {
	if len(s.statuses) > 0 {
		p.Status = s.statuses[0]
	}
	if len(s.statuses) > 1 {
		s.statuses = s.statuses[1:]
	}
	answer(w, http.StatusOK, p)
	p.Status = healthy
}

func health(w http.ResponseWriter, r *http.Request, p *project) {
	var services []map[string]string
	for name := range strings.SplitSeq(r.FormValue("services"), ",") {
		status := healthy
		if name == "storage" && p.starting {
			status, p.starting = "COMING_UP", false
		}
		services = append(services, map[string]string{"name": name, "status": status})
	}
	answer(w, http.StatusOK, services)
}

func (s *Server) keys(w http.ResponseWriter, r *http.Request, _ *project) {
	key := func(name, kind, value string) map[string]string {
		return map[string]string{"name": name, "type": kind, "api_key": value}
	}
	keys := []map[string]string{key("anon", "legacy", "legacy-anon"), key("default", "publishable", "sb_publishable_key")}
	switch {
	case !strings.HasPrefix(s.serviceKey, "sb_secret_"):
		keys = append(keys, key("service_role", "legacy", s.serviceKey))
	case r.FormValue("reveal") == "true":
		keys = append(keys, key("service_role", "legacy", "legacy-retired"), key("default", "secret", s.serviceKey))
	default:
		keys = append(keys, key("default", "secret", "sb_secret_····"))
	}
	answer(w, http.StatusOK, keys)
}

func (s *Server) poolers(w http.ResponseWriter, _ *http.Request, p *project) {
	type pooler struct {
		Type     string      `json:"database_type"`
		Host     string      `json:"db_host"`
		Port     json.Number `json:"db_port"`
		User     string      `json:"db_user"`
		Database string      `json:"db_name"`
	}
	primary := pooler{"PRIMARY", s.admin.Hostname(), json.Number(s.admin.Port()), p.user, s.admin.Path[1:]}
	replica := primary
	replica.Type, replica.Database = "READ_REPLICA", "replica"
	answer(w, http.StatusOK, []pooler{replica, primary})
}

// loginRole gives a role that has none of postgres's rights until it assumes that role.
func (s *Server) loginRole(w http.ResponseWriter, r *http.Request, p *project) {
	var in struct {
		ReadOnly *bool `json:"read_only"`
	}
	if json.NewDecoder(r.Body).Decode(&in) != nil || in.ReadOnly == nil || *in.ReadOnly {
		refuse(w, http.StatusBadRequest, "read_only must be false")
		return
	}
	role, password := "cli_login_"+p.Ref, rand.Text()
	s.login(role, password, "")
	answer(w, http.StatusCreated, map[string]string{"role": role, "password": password})
}
