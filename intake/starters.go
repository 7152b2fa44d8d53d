package intake

import (
	"embed"
	"fmt"
	"slices"

	"github.com/podwright/podwright/pods"
)

//go:embed starters/*.yaml starters/*.csv
var starters embed.FS

// StarterInfo names a set of answers that is already filled in.
type StarterInfo struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Starters lists the starters, the simplest to try first.
func Starters() []StarterInfo {
	return []StarterInfo{
		{"expenses", "Receipts from staff become an approved expense claim"},
		{"invoices", "Supplier invoices are matched and cleared for payment"},
		{"support", "Customer mail gets a reply that a person approved"},
		{"quotes", "Priced lines become a quote that hides the costs"},
		{"leave", "Days off are granted by each person's own manager"},
	}
}

// Starter returns a starter's answers. The caller may change them.
func Starter(name string) (*Answers, error) {
	a, _, err := loadStarter(name)
	return a, err
}

// StarterFiles returns what a starter puts in a pod's folder: intake.yaml, and
// its staff list if it has one.
func StarterFiles(name string) (pods.Files, error) {
	_, files, err := loadStarter(name)
	return files, err
}

func loadStarter(name string) (*Answers, pods.Files, error) {
	names := each(Starters(), func(s StarterInfo) string { return s.Name })
	if !slices.Contains(names, name) {
		return nil, nil, fmt.Errorf("no starter is called %q: choose %s", name, join(names, "or"))
	}
	data, err := starters.ReadFile("starters/" + name + ".yaml")
	if err != nil {
		return nil, nil, err
	}
	files := pods.Files{FileName: data}
	a, findings := Parse(name+".yaml", data, func(file string) ([]byte, error) {
		list, err := starters.ReadFile("starters/" + file)
		files[file] = list
		return list, err
	})
	if err := findings.Err(); err != nil {
		return nil, nil, err
	}
	return a, files, nil
}
