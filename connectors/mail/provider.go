package mail

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// A provider is the service that receives the pod's mail, and the only one
// whose word on a sender counts.
type provider struct {
	ids      []string // how it signs Authentication-Results; nil for any, on loopback
	exchange bool     // it removes X-MS-Exchange-Organization headers from outside mail
}

func providerOf(s *server, authserv string) provider {
	under := func(domains ...string) bool {
		return slices.ContainsFunc(domains, func(d string) bool { return within(s.host, d) })
	}
	p := provider{exchange: s.loopback && authserv == ""}
	switch {
	case under("gmail.com", "googlemail.com"):
		p.ids = []string{"mx.google.com"}
	case under("office365.com", "office.com", "outlook.com", "office365.us"):
		p = provider{ids: []string{"", "mx.microsoft.com"}, exchange: true}
	}
	if authserv == "" && p.ids == nil && !s.loopback {
		p.ids = []string{} // it may add no header, and then the topmost is the sender's own
	}
	if authserv != "" {
		p.ids = strings.Fields(strings.ToLower(strings.NewReplacer(",", " ", ";", " ").Replace(authserv)))
	}
	return p
}

// vouches reports whether the provider says that the mail is from this address.
func (p provider) vouches(h header, from string) bool {
	if from == "" {
		return false
	}
	if as := h.Values("X-MS-Exchange-Organization-AuthAs"); p.exchange && len(as) == 1 && strings.EqualFold(as[0], "Internal") {
		return true
	}
	id, results := parseResults(h.Get("Authentication-Results"))
	if p.ids != nil && !slices.Contains(p.ids, id) {
		return false
	}
	domain, passed := domainOf(from), false
	for _, r := range results {
		switch {
		case r["dmarc"] == "fail":
			return false // the domain's own rule of alignment is stricter than ours
		case r["dmarc"] == "pass":
			passed = passed || domainOf(r["header.from"]) == domain
		case r["dkim"] == "pass":
			passed = passed || aligned(domainOf(cmp.Or(r["header.d"], r["header.i"])), domain)
		case r["spf"] == "pass":
			passed = passed || aligned(domainOf(r["smtp.mailfrom"]), domain)
		}
	}
	return passed
}

func domainOf(address string) string { return address[strings.LastIndex(address, "@")+1:] }

func within(host, domain string) bool { return host == domain || strings.HasSuffix(host, "."+domain) }

// aligned leaves out sibling domains, which may be two tenants of one service.
func aligned(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	suffix, _ := publicsuffix.PublicSuffix(a)
	return a != "" && a != suffix && within(b, a)
}

// A result is one clause of Authentication-Results: its method with the
// verdict, and its properties.
type result map[string]string

// parseResults reads the header of RFC 8601, or Microsoft's, which has no id.
func parseResults(field string) (id string, results []result) {
	for i, words := range clauses(strings.ToLower(field)) {
		if i == 0 && len(words) > 0 && !strings.Contains(words[0], "=") {
			id = words[0]
			continue
		}
		r := result{}
		for n, word := range words {
			name, value, _ := strings.Cut(word, "=")
			if _, twice := r[name]; !twice && (n == 0 || strings.Contains(name, ".")) {
				r[name] = value
			}
		}
		results = append(results, r)
	}
	return id, results
}

// clauses splits a header into words between semicolons. Comments are dropped
// and nothing in quotes divides, since the sender chooses what is in both. It
// gives nothing if one is left open.
func clauses(field string) (all [][]string) {
	var clause strings.Builder
	depth, quoted, escaped := 0, false, false
	for _, r := range field + ";" {
		switch {
		case escaped:
			escaped = false
			if quoted {
				clause.WriteByte('_')
			}
		case r == '\\' && (quoted || depth > 0):
			escaped = true
		case r == '"' && depth == 0:
			quoted = !quoted
		case quoted && (r <= ' ' || r > '~' || r == '='):
			clause.WriteByte('_')
		case quoted:
			clause.WriteRune(r)
		case r == '(':
			depth++
		case r == ')':
			if depth--; depth < 0 {
				return nil
			}
			clause.WriteByte(' ')
		case depth > 0:
		case r == ';':
			all = append(all, strings.Fields(clause.String()))
			clause.Reset()
		default:
			clause.WriteRune(r)
		}
	}
	if quoted || depth > 0 {
		return nil
	}
	return all
}
