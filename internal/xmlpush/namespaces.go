package xmlpush

import "strings"

const (
	xmlNamespace   = "http://www.w3.org/XML/1998/namespace"
	xmlnsNamespace = "http://www.w3.org/2000/xmlns/"
)

type namespaces struct {
	separator Optional
	// uris has the bindings in scope, with the default namespace under "".
	uris     map[string]string
	shadowed []binding
}

type binding struct{ prefix, uri string }

// applyNamespaces takes the declarations out of an element's attributes, and expands the names.
func (p *Parser) applyNamespaces(tag string, all Attributes) (Name, Attributes) {
	kept := Attributes{List: all.List[:0]}
	for i, a := range all.List {
		if prefix, isDeclaration := strings.CutPrefix(string(a.Name), "xmlns:"); isDeclaration {
			p.bind(prefix, a.Value)
		} else if a.Name == "xmlns" {
			p.bind("", a.Value)
		} else if kept.List = append(kept.List, a); i < all.Specified {
			kept.Specified++
		}
	}
	var seen nameSet
	for i, a := range kept.List {
		if strings.Contains(string(a.Name), ":") {
			if !seen.add(p.qualify(string(a.Name), false)) {
				p.fail(ErrDuplicateAttribute)
			}
			kept.List[i].Name = p.qualify(string(a.Name), p.Triplets)
		}
	}
	return p.qualify(tag, p.Triplets), kept
}

func (p *Parser) qualify(name string, withPrefix bool) Name {
	prefix, local, hasPrefix := strings.Cut(name, ":")
	if !hasPrefix {
		prefix, local = "", name
	} else if prefix == "" || local == "" || strings.Contains(local, ":") {
		p.fail(ErrInvalidToken)
	}
	uri, separator := p.namespaces.uris[prefix], p.namespaces.separator.Text
	switch {
	case uri == "" && hasPrefix:
		p.fail(ErrUnboundPrefix)
	case uri == "":
		return Name(name)
	case withPrefix && hasPrefix:
		local += separator + prefix
	}
	return Name(uri + separator + local)
}

func (p *Parser) bind(prefix, uri string) {
	n := &p.namespaces
	switch separator := n.separator.Text; {
	case prefix != "" && uri == "":
		p.fail(ErrUndeclaringPrefix)
	case prefix == "xmlns":
		p.fail(ErrReservedPrefixXMLNS)
	case prefix == "xml" && uri != xmlNamespace:
		p.fail(ErrReservedPrefixXML)
	case prefix != "xml" && uri == xmlNamespace || uri == xmlnsNamespace:
		p.fail(ErrReservedNamespace)
	case strings.ContainsAny(separator, " \"<>\\^`{|}\t\n") && strings.Contains(uri, separator):
		p.fail(ErrSyntax) // a separator that no URI may contain is trusted to split names
	}
	n.shadowed = append(n.shadowed, binding{prefix, n.uris[prefix]})
	n.uris[prefix] = uri
	p.emit(StartNamespaceDecl, unlessEmpty(prefix), unlessEmpty(uri))
}

// unbind ends all but the oldest bindings.
func (p *Parser) unbind(keep int) {
	n := &p.namespaces
	for len(n.shadowed) > keep {
		old := n.shadowed[len(n.shadowed)-1]
		if n.shadowed, n.uris[old.prefix] = n.shadowed[:len(n.shadowed)-1], old.uri; old.uri == "" {
			delete(n.uris, old.prefix)
		}
		p.emit(EndNamespaceDecl, unlessEmpty(old.prefix))
	}
}
