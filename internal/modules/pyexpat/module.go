// Package pyexpat implements the module under xml.parsers.expat, on package xmlpush.
package pyexpat

import (
	"cmp"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/xmlinput"
	"github.com/gorgon-py/gorgon/internal/xmlpush"
)

var expatError = object.NewExceptionType("xml.parsers.expat.ExpatError", object.ExceptionType)

func init() { object.RegisterModule("pyexpat", initModule) }

func initModule(t *object.Thread, m *object.Module) error {
	m.Add(t, parserType, expatError, bind.Const("XMLParserType", parserType), bind.Const("error", expatError),
		bind.F3("ParserCreate(encoding=None, namespace_separator=None, intern=?)", createParser),
		bind.F1("ErrorString(code, /)", errorString),
		// The version is that of the interface, which the library consults.
		bind.Const("EXPAT_VERSION", "expat_2.6.0"), bind.Const("version_info", object.NewTuple(object.Int(2), object.Int(6), object.Int(0))),
		bind.Const("native_encoding", "UTF-8"), bind.Const("features", object.NewList(t)),
		bind.Const("XML_PARAM_ENTITY_PARSING_NEVER", xmlpush.Never),
		bind.Const("XML_PARAM_ENTITY_PARSING_UNLESS_STANDALONE", xmlpush.UnlessStandalone),
		bind.Const("XML_PARAM_ENTITY_PARSING_ALWAYS", xmlpush.Always),
	)
	addSubmodule(t, m, "model").Add(t,
		bind.Const("XML_CTYPE_EMPTY", xmlpush.Empty), bind.Const("XML_CTYPE_ANY", xmlpush.Any),
		bind.Const("XML_CTYPE_MIXED", xmlpush.Mixed), bind.Const("XML_CTYPE_NAME", xmlpush.Named),
		bind.Const("XML_CTYPE_CHOICE", xmlpush.Choice), bind.Const("XML_CTYPE_SEQ", xmlpush.Sequence),
		bind.Const("XML_CQUANT_NONE", xmlpush.Once), bind.Const("XML_CQUANT_OPT", xmlpush.AtMostOnce),
		bind.Const("XML_CQUANT_REP", xmlpush.AnyNumber), bind.Const("XML_CQUANT_PLUS", xmlpush.AtLeastOnce),
	)
	return describeErrors(t, addSubmodule(t, m, "errors"))
}

func addSubmodule(t *object.Thread, parent *object.Module, name string) *object.Module {
	m := object.NewModule(t, "pyexpat."+name)
	parent.Set(t, name, m.Value())
	t.Runtime.Modules.SetStr(t, object.Intern("pyexpat."+name), m.Value())
	return m
}

func describeErrors(t *object.Thread, m *object.Module) error {
	codes, messages := object.NewDict(t), object.NewDict(t)
	m.Add(t, bind.Const("codes", codes), bind.Const("messages", messages))
	for i, code := range xmlpush.Codes[1:] {
		message := object.NewStr(code.Message)
		m.Set(t, "XML_ERROR_"+code.Name, message.Value())
		codes.SetStr(t, message, object.Int(i+1))
		if err := messages.Set(t, object.Int(i+1), message.Value()); err != nil {
			return err
		}
	}
	return nil
}

func errorString(_ *object.Thread, code int) (object.Value, error) {
	if code <= 0 || code >= len(xmlpush.Codes) {
		return object.None, nil
	}
	return object.NewStr(xmlpush.Code(code).Error()).Value(), nil
}

// failure returns an ExpatError at the parser's position.
func (p *parser) failure(t *object.Thread, code xmlpush.Code, message string) error {
	at := p.core.Position()
	e := object.NewException(expatError, xmlinput.Describe(message, at))
	return cmp.Or(
		object.SetAttr(t, e.Value(), object.Intern("code"), object.Int(int(code))),
		object.SetAttr(t, e.Value(), object.Intern("offset"), object.Int(at.Column)),
		object.SetAttr(t, e.Value(), object.Intern("lineno"), object.Int(at.Line)),
		error(e),
	)
}
