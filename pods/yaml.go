package pods

import (
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/podwright/podwright/pods/table"
)

// MaxFileSize is the most that pod.yaml, intake.yaml, a staff list or a skill may hold.
const MaxFileSize = 1 << 20

const (
	maxDepth    = 32
	maxExpanded = 2 * MaxFileSize
)

type nodeKind int

const (
	nullNode nodeKind = iota
	scalarNode
	listNode
	mapNode
	refusedNode // it has its finding already
)

// A node is YAML with its aliases resolved and its scalars as they were typed.
type node struct {
	kind  nodeKind
	at    place
	text  string
	keys  []*node // of a mapping, beside its items
	items []*node
	flow  bool
	spelt bool // a null that was written as null or ~
	size  int  // about the bytes that it would take with its aliases written out
}

// fileText is the one way in for a file that people edit.
func fileText(name string, data []byte) (text string, found Findings, ok bool) {
	if len(data) > MaxFileSize {
		return "", Findings{place{name, 1, 1}.finding("too-large", "the file is larger than the limit of 1 MB", "Shorten it.")}, false
	}
	text, err := table.Text(data)
	if err != nil {
		return "", Findings{unreadable(name, "encoding", err)}, false
	}
	// Mail and web pages turn spaces into these, and nobody can see the difference.
	text = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2007", " ").Replace(text)
	text, found = maskSecrets(name, text)
	return text, found, true
}

func unreadable(name, code string, err error) Finding {
	var bad *table.LineError
	if errors.As(err, &bad) {
		cause, fix, _ := strings.Cut(bad.Cause, "; ")
		return place{name, bad.Line, 1}.finding(code, "this line "+cause, sentence(fix))
	}
	return place{name, 1, 1}.finding(code, err.Error(), "Save the file again as UTF-8 text.")
}

// A treeReader turns the parser's tree into nodes.
type treeReader struct {
	file    string
	anchors map[string]*node
	found   Findings
}

// readYAML returns nil if the text holds nothing that can be decoded.
func readYAML(name, text string) (*node, Findings) {
	r := &treeReader{file: name, anchors: map[string]*node{}}
	body := r.document(text)
	if body == nil {
		return nil, r.found
	}
	root := r.read(body)
	if root.size > maxExpanded {
		r.refuse(body.GetToken(), "too-large", "with its aliases written out, the file is larger than the limit of 1 MB", "Use fewer aliases.")
		return nil, r.found
	}
	return root, r.found
}

func (r *treeReader) place(t *token.Token) place {
	if t == nil || t.Position == nil {
		return place{r.file, 1, 1}
	}
	return place{r.file, t.Position.Line, t.Position.Column}
}

func (r *treeReader) refuse(t *token.Token, code, message, fix string) *node {
	r.found = append(r.found, r.place(t).finding(code, message, fix))
	return &node{kind: refusedNode, at: r.place(t)}
}

func (r *treeReader) document(text string) ast.Node {
	tokens := lexer.Tokenize(text)
	if !r.screen(tokens) {
		return nil
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		const fix = "Indent with spaces, close each bracket and quote, and put quotes round text that holds : , # [ or {, or starts with a sign such as @."
		var bad yaml.Error
		if errors.As(err, &bad) {
			r.refuse(bad.GetToken(), "syntax", bad.GetMessage(), fix)
		} else {
			r.refuse(nil, "syntax", "this is not YAML", fix)
		}
		return nil
	}
	for _, doc := range file.Docs {
		if doc.Body != nil && doc.Body.Type() != ast.DirectiveType {
			return doc.Body
		}
	}
	r.refuse(nil, "empty-file", "the file is empty", "Start from a starter: podwright intake.")
	return nil
}

func (r *treeReader) read(from ast.Node) *node {
	n := &node{at: r.place(from.GetToken()), size: 1}
	switch v := from.(type) {
	case *ast.AnchorNode:
		n = r.read(v.Value)
		r.anchors[v.Name.GetToken().Value] = n
	case *ast.AliasNode:
		target, ok := r.anchors[v.Value.GetToken().Value]
		if !ok {
			return r.refuse(v.GetToken(), "syntax", "a value that starts with * is an alias, and no anchor above has this name", "Put quotes round the value.")
		}
		return target
	case *ast.TagNode:
		return r.read(v.Value)
	case *ast.MappingKeyNode:
		return r.read(v.Value)
	case *ast.MappingNode:
		n.kind, n.flow = mapNode, v.IsFlowStyle
		for _, pair := range v.Values {
			n.keys = append(n.keys, n.hold(r.read(pair.Key)))
			n.items = append(n.items, n.hold(r.read(pair.Value)))
		}
		if !n.flow && len(n.keys) > 0 {
			n.at = n.keys[0].at
		}
	case *ast.MappingValueNode:
		key := n.hold(r.read(v.Key))
		n.kind, n.at, n.keys, n.items = mapNode, key.at, []*node{key}, []*node{n.hold(r.read(v.Value))}
	case *ast.SequenceNode:
		n.kind = listNode
		for _, item := range v.Values {
			n.items = append(n.items, n.hold(r.read(item)))
		}
	case *ast.NullNode:
		n.spelt = v.GetToken().Type == token.NullType
	case *ast.LiteralNode:
		n.kind, n.text = scalarNode, v.Value.Value
	default:
		n.kind, n.text = scalarNode, from.GetToken().Value
	}
	n.size += len(n.text)
	return n
}

func (n *node) hold(child *node) *node {
	n.size = min(n.size+child.size, maxExpanded+1)
	return child
}
