package elementtree

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/xmlinput"
	"github.com/gorgon-py/gorgon/internal/xmlpush"
)

// The methods of a target. A pull parser can report the first few as events.
const (
	onStart = iota
	onEnd
	onStartNamespace
	onEndNamespace
	onComment
	onInstruction
	onData
	onDoctype
	onClose
)

var (
	eventNames  = [...]string{"start", "end", "start-ns", "end-ns", "comment", "pi"}
	methodNames = [...]*object.Str{
		object.Intern("start"), object.Intern("end"), object.Intern("start_ns"), object.Intern("end_ns"), object.Intern("comment"),
		object.Intern("pi"), object.Intern("data"), object.Intern("doctype"), object.Intern("close"),
	}
)

// reading is the parsing of one document, and the sink of its events.
type reading struct {
	parser   *parser
	target   object.Value
	methods  [len(methodNames)]object.Value // Nil where the target has none
	builder  *builder                       // the target, if its methods need not be called as such
	entities *object.Dict

	lock     object.ReentrantLock // guards the rest
	thread   *object.Thread       // set while the parser is in use
	core     *xmlpush.Parser
	names    map[xmlpush.Name]object.Value
	report   object.Value
	reported [len(eventNames)]object.Value // the name of each event that is
}

func (r *reading) traverse(visit func(object.Value)) {
	for _, v := range slices.Concat(r.methods[:], r.reported[:], []object.Value{r.target, r.entities.Value(), r.report}) {
		visit(v)
	}
}

// Wants implements xmlpush.Sink.
func (r *reading) Wants(event xmlpush.Event) bool {
	switch event {
	case xmlpush.StartElement, xmlpush.EndElement, xmlpush.CharacterData, xmlpush.StartNamespaceDecl, xmlpush.EndNamespaceDecl,
		xmlpush.Comment, xmlpush.ProcessingInstruction, xmlpush.StartDoctypeDecl, xmlpush.Default:
		return true
	}
	return false
}

// Charmap implements xmlpush.Sink.
func (r *reading) Charmap(encoding string) (*[256]rune, error) {
	return xmlinput.Charmap(r.thread, encoding)
}

// Handle implements xmlpush.Sink.
func (r *reading) Handle(event xmlpush.Event, args ...any) (_ bool, err error) {
	switch event {
	case xmlpush.StartNamespaceDecl:
		binding := object.NewTuple(text(args[0]), text(args[1]))
		err = r.deliver(onStartNamespace, binding.Value(), binding.Items()...)
	case xmlpush.EndNamespaceDecl:
		err = r.deliver(onEndNamespace, object.None, text(args[0]))
	case xmlpush.Comment:
		err = r.deliver(onComment, object.None, text(args[0]))
	case xmlpush.ProcessingInstruction:
		err = r.deliver(onInstruction, object.None, text(args[0]), text(args[1]))
	case xmlpush.StartDoctypeDecl:
		err = r.doctype(text(args[0]), textOrNone(args[2]), textOrNone(args[1]))
	case xmlpush.Default:
		if reference, ok := strings.CutPrefix(args[0].(string), "&"); ok {
			err = r.entity(strings.TrimSuffix(reference, ";"))
		}
	}
	return true, err
}

func text(arg any) object.Value {
	switch arg := arg.(type) {
	case xmlpush.Name:
		return object.NewStr(string(arg)).Value()
	case xmlpush.Optional:
		return object.NewStr(arg.Text).Value()
	}
	return object.NewStr(arg.(string)).Value()
}

func textOrNone(arg any) object.Value {
	if !arg.(xmlpush.Optional).Present {
		return object.None
	}
	return text(arg)
}

// name returns a name in the form {uri}local.
func (r *reading) name(raw xmlpush.Name) object.Value {
	v, known := r.names[raw]
	if !known {
		s := string(raw)
		if strings.Contains(s, "}") {
			s = "{" + s
		}
		v = object.NewStr(s).Value()
		r.names[xmlpush.Name(strings.Clone(string(raw)))] = v
	}
	return v
}

// call returns Nil if the target lacks the method.
func (r *reading) call(method int, args ...object.Value) (object.Value, error) {
	if r.methods[method].IsNil() {
		return object.Nil, nil
	}
	return object.Call(r.thread, r.methods[method], args...)
}

// deliver calls a method and reports its result, for which otherwise stands in if there is no such method.
func (r *reading) deliver(method int, otherwise object.Value, args ...object.Value) error {
	result, err := r.call(method, args...)
	if result.IsNil() {
		result = otherwise
	}
	return r.announce(method, result, err)
}

func (r *reading) announce(event int, v object.Value, err error) error {
	if err != nil {
		return err
	} else if r.reported[event].IsNil() {
		return r.thread.Poll()
	}
	_, err = object.Call(r.thread, r.report, object.NewTuple(r.reported[event], v).Value())
	return err
}

// Start implements xmlpush.Sink.
func (r *reading) Start(name xmlpush.Name, attributes xmlpush.Attributes) error {
	t := r.thread
	var attrib *object.Dict
	if len(attributes.List) > 0 {
		attrib = object.NewDictSized(t, len(attributes.List))
	}
	for _, a := range attributes.List {
		attrib.SetStr(t, object.Unchecked[object.Str](r.name(a.Name)), object.NewStr(a.Value).Value())
	}
	if r.builder == nil {
		return r.deliver(onStart, object.None, r.name(name), orEmpty(t, attrib))
	}
	node, err := r.builder.start(t, r.name(name), attrib)
	return r.announce(onStart, node, err)
}

// Text implements xmlpush.Sink.
func (r *reading) Text(text string) error {
	if r.builder == nil {
		_, err := r.call(onData, object.NewStr(text).Value())
		return err
	}
	r.builder.data(text)
	return r.thread.Poll()
}

// End implements xmlpush.Sink.
func (r *reading) End(name xmlpush.Name) error {
	if r.builder == nil {
		return r.deliver(onEnd, object.None, r.name(name))
	}
	node, err := r.builder.end(r.thread)
	return r.announce(onEnd, node, err)
}

func (r *reading) doctype(name, public, system object.Value) error {
	if result, err := r.call(onDoctype, name, public, system); err != nil || !result.IsNil() {
		return err
	}
	if own, err := object.LookupAttr(r.thread, r.parser.Value(), methodNames[onDoctype]); err != nil || own.IsNil() {
		return err
	}
	return object.Warn(r.thread, object.RuntimeWarning,
		"The doctype() method of XMLParser is ignored.  Define doctype() method on the TreeBuilder target.")
}

// entity expands one that the document does not define.
func (r *reading) entity(name string) error {
	replacement := r.entities.GetStr(object.NewStr(name))
	if replacement.IsNil() {
		return r.failure(xmlpush.ErrUndefinedEntity, "undefined entity &"+name+";")
	}
	_, err := r.call(onData, replacement)
	return err
}
