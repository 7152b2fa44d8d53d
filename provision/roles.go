package provision

import (
	"fmt"
	"slices"
	"strings"
)

func (p *planner) planRoles() {
	p.planRole(p.owner, false, "which owns the schema and cannot log in")
	p.planRole(p.daemon, true, "the daemon's login")
	if owner, ok := p.role(p.owner); ok && !owner.Held {
		p.add(p.Schema != nil, step(fmt.Sprintf("the right of %s to act as %s", p.Admin, p.owner), []string{p.join(p.owner)}))
	}
	for _, m := range p.Memberships {
		if member, _ := p.role(m.Member); member.Trusted && m.Member != p.owner && m.Member != p.daemon {
			continue
		}
		revoke := fmt.Sprintf("REVOKE %s FROM %s", m.Role, m.Member)
		if p.Version >= 160000 {
			revoke += " GRANTED BY " + m.Grantor + " CASCADE"
		}
		p.repair(fmt.Sprintf("%s is a member of %s: revoke it", m.Member, m.Role), revoke)
	}
}

func (p *planner) planRole(name string, login bool, purpose string) {
	attribute := "NOLOGIN"
	if login {
		attribute = "LOGIN"
	}
	r, ok := p.role(name)
	if !ok {
		statements := []string{"CREATE ROLE " + name + " " + attribute}
		if name == p.owner {
			statements = append(statements, p.join(name))
		}
		p.add(p.Schema != nil, step("role "+name+", "+purpose, statements))
		return
	}
	// Only a superuser may name some attributes at all, so name only those that differ.
	var fixes []string
	for _, power := range r.Powers {
		fixes = append(fixes, "NO"+power)
	}
	if r.Login != login {
		fixes = append(fixes, attribute)
	}
	if login && r.Barred {
		fixes = append(fixes, "CONNECTION LIMIT -1")
	}
	if login && r.Expires {
		fixes = append(fixes, "VALID UNTIL 'infinity'")
	}
	if list := strings.Join(fixes, " "); list != "" {
		p.repair(fmt.Sprintf("role %s was altered: set %s", name, list), "ALTER ROLE "+name+" "+list)
	}
}

// join lets the administrator act as a role.
func (p *planner) join(role string) string { return "GRANT " + role + " TO " + p.Admin }

// planAccess gives an object back to the owner, and leaves the daemon with
// exactly the privileges given and everyone else with none.
func (p *planner) planAccess(kind, name string, o object, privileges ...string) {
	target, label := kind+" "+name, strings.ToLower(kind)+" "+name
	faults, holders := p.strayGrants(o, kind, privileges)
	var statements []string
	if o.Owner != p.owner {
		faults = slices.Insert(faults, 0, "it is owned by "+o.Owner)
		statements = []string{"ALTER " + target + " OWNER TO " + p.owner}
		if r, _ := p.role(o.Owner); !r.Held {
			statements = []string{p.join(o.Owner), statements[0], "REVOKE " + o.Owner + " FROM " + p.Admin}
		}
	}
	if len(faults) == 0 {
		return
	}
	statements = append(statements, "GRANT ALL ON "+target+" TO "+p.owner)
	statements = append(statements, p.resetGrants(target, holders, privileges)...)
	p.repair(label+": "+strings.Join(faults, "; "), statements...)
}

// strayGrants says how an object's grants differ, and who holds any.
func (p *planner) strayGrants(o object, kind string, privileges []string) (faults, holders []string) {
	stray := map[string][]string{}
	for _, g := range o.Grants {
		what := g.Privilege
		switch {
		case g.To == o.Owner:
			continue
		case g.Column != "":
			what += " (" + g.Column + ")"
		case g.Grantable:
			what += " WITH GRANT OPTION"
		case g.To == p.daemon && slices.Contains(privileges, what):
			continue
		}
		if stray[g.To] == nil {
			holders = append(holders, g.To)
		}
		stray[g.To] = append(stray[g.To], what)
	}
	for _, to := range holders {
		faults = append(faults, to+" was granted "+strings.Join(stray[to], ", "))
	}
	lacks := func(role string, needed []string) {
		missing := slices.DeleteFunc(slices.Clone(needed), func(privilege string) bool {
			return slices.ContainsFunc(o.Grants, func(g grant) bool { return g.To == role && g.Privilege == privilege && g.Column == "" })
		})
		if len(missing) > 0 {
			faults = append(faults, role+" lacks "+strings.Join(missing, ", "))
		}
	}
	lacks(p.daemon, privileges)
	lacks(o.Owner, ownerNeeds(kind))
	return faults, holders
}

// ownerNeeds is the same for the ledger: an owner can always grant itself more,
// so it is triggers that stop it.
func ownerNeeds(kind string) []string {
	switch kind {
	case "SCHEMA":
		return []string{"USAGE", "CREATE"}
	case "TABLE":
		return []string{"SELECT", "INSERT", "UPDATE", "DELETE", "TRIGGER"}
	case "FUNCTION":
		return []string{"EXECUTE"}
	}
	return nil
}

func (p *planner) resetGrants(target string, holders, privileges []string) (statements []string) {
	if len(holders) > 0 {
		statements = append(statements, "REVOKE ALL ON "+target+" FROM "+strings.Join(holders, ", ")+" CASCADE")
	}
	if len(privileges) > 0 {
		statements = append(statements, "GRANT "+strings.Join(privileges, ", ")+" ON "+target+" TO "+p.daemon)
	}
	return statements
}
