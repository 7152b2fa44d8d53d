package pods

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"sync"
)

// FileName is the name of a pod's definition in its folder.
const FileName = "pod.yaml"

// ReadFiles reads a version from a pod's folder. A staff list that is missing
// is left for Parse to report, with its line.
func ReadFiles(fsys fs.FS) (Files, error) {
	data, err := readLimited(fsys, FileName)
	if err != nil {
		return nil, err
	}
	files := Files{FileName: data}
	names, err := skillNames(fsys)
	if err != nil {
		return nil, err
	}
	var pod Pod
	_, _ = Decode(FileName, data, &pod) // Parse reports the findings
	if name, ok := staffPath(pod.People.File); ok {
		names = append(names, name)
	}
	for _, name := range names {
		data, err := readLimited(fsys, name)
		_, isSkill := SkillName(name)
		if errors.Is(err, fs.ErrNotExist) && !isSkill {
			continue
		}
		if err != nil {
			return nil, err
		}
		if !isSkill {
			data = TrimPeople(data)
		}
		files[name] = data
	}
	return files, nil
}

func skillNames(fsys fs.FS) ([]string, error) {
	entries, err := fs.ReadDir(fsys, "skills")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if _, ok := SkillName(skillFolder + entry.Name()); ok && !entry.IsDir() {
			names = append(names, skillFolder+entry.Name())
		}
	}
	if len(names) > maxSkills {
		return nil, fmt.Errorf("skills/ holds more than the limit of %d files", maxSkills)
	}
	return names, nil
}

func readLimited(fsys fs.FS, name string) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data, err := io.ReadAll(io.LimitReader(f, MaxFileSize+1))
	if err == nil && len(data) > MaxFileSize {
		return nil, fmt.Errorf("%s is larger than the limit of 1 MB", name)
	}
	return data, err
}

// Hash names the version: the hex SHA-256 of each file's name and content, in
// the order of the names, each written as its decimal length, a colon and itself.
func (f Files) Hash() string {
	var framed []byte
	for _, name := range slices.Sorted(maps.Keys(f)) {
		framed = fmt.Appendf(framed, "%d:%s%d:%s", len(name), name, len(f[name]), f[name])
	}
	sum := sha256.Sum256(framed)
	return hex.EncodeToString(sum[:])
}

func (f Files) read(name string) ([]byte, error) {
	data, ok := f[name]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return data, nil
}

// Parse decodes a version, and proves nothing about it: see package check. The
// pod is nil only if nothing could be decoded. It is safe for concurrent use
// while nobody changes it.
func Parse(files Files) (*Pod, *Positions, Findings) {
	pod := &Pod{Hash: files.Hash(), programs: new(sync.Map)}
	pos, found := Decode(FileName, files[FileName], pod)
	skills, inSkills := ParseSkills(files)
	pod.Skills, found = skills, append(found, inSkills...)
	if pos.Unread("") {
		return nil, pos, found
	}
	found = append(found, pos.LoadPeople(&pod.Charter, files.read)...)
	for i, m := range pod.Members {
		if m.Role == "" {
			pod.Members[i].Role = m.impliedRole()
		}
	}
	pod.zone = pod.Location()
	return pod, pos, found
}

func (m Member) impliedRole() Role {
	switch {
	case m.Kind == FinisherMember:
		return Finisher
	case m.Kind == SystemMember:
		return Partner
	case Role(m.Name).Kind() == m.Kind && m.Kind != "":
		return Role(m.Name)
	case m.Kind == AgentMember:
		return Specialist
	}
	return ""
}
