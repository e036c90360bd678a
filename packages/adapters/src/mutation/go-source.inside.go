//go:build ignore

// Writes a mutant so that it compiles: as plain text, and behind a switch.
package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"
)

const on = "\x00"

var (
	hiding     = regexp.MustCompile(`//.*\bpragma:.*\bno mutate\b`)
	readsStack = regexp.MustCompile(`\b(runtime\.(Callers?|FuncForPC|Stack)|debug\.Stack)\b`)
)

type wrap struct {
	Start  int    `json:"start"`
	End    int    `json:"end"`
	Before string `json:"before"`
	After  string `json:"after"`
}

type mutant struct {
	File        string `json:"file"`
	Start       int    `json:"start"`
	End         int    `json:"end"`
	Mutator     string `json:"mutator"`
	Replacement string `json:"replacement"`
	Text        string `json:"text"`
	LeftOut     string `json:"leftOut,omitempty"`
	Switch      *wrap  `json:"switch,omitempty"`
}

type source struct {
	name, text string
	file       *ast.File
	set        *token.FileSet
	pkg        *types.Package
	info       *types.Info
	// The nodes around the current one and that itself, each with the rule that leaves it out.
	path    []ast.Node
	leftOut []string
	// For each import and local variable, which Go refuses to leave unused: where it is read.
	reads   map[types.Object][]token.Pos
	mutants []mutant
}

func (s *source) list() []mutant {
	s.findReads()
	s.path, s.leftOut = []ast.Node{nil}, []string{""}
	ast.Inspect(s.file, func(node ast.Node) bool {
		last := len(s.path) - 1
		if node == nil {
			s.path, s.leftOut = s.path[:last], s.leftOut[:last]
			return true
		}
		parent, rule := s.path[last], s.leftOut[last]
		if rule == "" {
			rule = s.whyLeftOut(node, parent)
		}
		s.path, s.leftOut = append(s.path, node), append(s.leftOut, rule)
		s.mutate(node, parent)
		return true
	})
	return s.mutants
}

func (s *source) findReads() {
	s.reads = map[types.Object][]token.Pos{}
	parameters, written := map[types.Object]bool{}, map[ast.Expr]bool{}
	ast.Inspect(s.file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Field:
			for _, name := range node.Names {
				parameters[s.info.Defs[name]] = true
			}
		case *ast.AssignStmt:
			for _, target := range node.Lhs {
				written[target] = true
			}
		case *ast.Ident:
			object := s.info.Uses[node]
			variable, isVariable := object.(*types.Var)
			isLocal := isVariable && variable.Pkg() == s.pkg && variable.Parent() != nil && variable.Parent() != s.pkg.Scope()
			if _, isImport := object.(*types.PkgName); (isImport || isLocal) && !parameters[object] && !written[node] {
				s.reads[object] = append(s.reads[object], node.Pos())
			}
		}
		return true
	})
}

func (s *source) holdsLastRead(node ast.Node) bool {
	holds := func(at token.Pos) bool { return node.Pos() <= at && at < node.End() }
	for object, reads := range s.reads {
		if !holds(object.Pos()) && holds(reads[0]) && holds(reads[len(reads)-1]) {
			return true
		}
	}
	return false
}

func (s *source) offsetOf(at token.Pos) int { return s.set.File(at).Offset(at) }

func (s *source) between(from, to token.Pos) string { return s.text[s.offsetOf(from):s.offsetOf(to)] }

func (s *source) textOf(node ast.Node) string { return s.between(node.Pos(), node.End()) }

func (s *source) swapped(node ast.Node, at token.Pos, old token.Token, other string) string {
	after := s.between(at+token.Pos(len(old.String())), node.End())
	// `a+-b` must not become `a--b`, nor `a**p` a comment.
	if strings.IndexAny(after, "+-*") == 0 {
		after = " " + after
	}
	return s.between(node.Pos(), at) + other + after
}

// A type as this file would write it.
func (s *source) nameOf(kind types.Type) string {
	return types.TypeString(types.Default(kind), func(other *types.Package) string {
		for _, imported := range s.file.Imports {
			if imported.Name != nil && imported.Path.Value == strconv.Quote(other.Path()) {
				return imported.Name.Name
			}
		}
		if other == s.pkg {
			return ""
		}
		return other.Name()
	})
}

func (s *source) signature() *types.Signature {
	for at := len(s.path) - 1; ; at-- {
		switch function := s.path[at].(type) {
		case *ast.FuncLit:
			return s.signatureOf(function)
		case *ast.FuncDecl:
			return s.signatureOf(function.Name)
		}
	}
}

func (s *source) signatureOf(function ast.Expr) *types.Signature {
	if signature, ok := s.info.TypeOf(function).(*types.Signature); ok {
		return signature
	}
	return &types.Signature{}
}

func (s *source) compiles(expression string, at ast.Node) bool {
	_, err := types.Eval(s.set, s.pkg, at.Pos(), expression)
	return err == nil
}

func (s *source) replace(node ast.Expr, mutator, replacement string) {
	if known, ok := s.info.Types[node]; ok && known.IsValue() {
		s.replaceAs(known.Type, node, mutator, replacement)
	}
}

func (s *source) replaceAs(kind types.Type, node ast.Expr, mutator, replacement string) {
	text, dropsCode := replacement, !strings.HasSuffix(mutator, "Operator") && mutator != "BooleanLiteral"
	if dropsCode && s.holdsLastRead(node) {
		text = "func() " + s.nameOf(kind) + " { _ = " + s.textOf(node) + "; return " + replacement + " }()"
		if mutator == "ConditionalExpression" {
			text = "(" + replacement + map[string]string{"true": " || (", "false": " && ("}[replacement] + s.textOf(node) + "))"
		}
	}
	// A constant gets its type from the whole of which it is a part, and only a literal has an address.
	host, needsConstant := node, false
	for at := len(s.path) - 2; s.path[len(s.path)-1] == node && at > 0; at-- {
		outer, _ := s.path[at].(ast.Expr)
		unary, _ := outer.(*ast.UnaryExpr)
		if s.path[at+1] == host && (s.info.Types[outer].Value != nil || unary != nil && unary.Op == token.AND) {
			host, kind = outer, s.info.TypeOf(outer)
		}
		declaration, _ := s.path[at].(*ast.GenDecl)
		_, isLength := outer.(*ast.ArrayType)
		pair, _ := outer.(*ast.KeyValueExpr)
		needsConstant = needsConstant || isLength || pair != nil && pair.Key == host || declaration != nil && declaration.Tok == token.CONST
	}
	faulty := s.between(host.Pos(), node.Pos()) + text + s.between(node.End(), host.End())
	head := "func() " + s.nameOf(kind) + " { "
	if !needsConstant && s.compiles(head+"return "+faulty+" }", host) {
		s.add(node, mutator, replacement, text, s.around(host, head+"if "+on+" { return "+faulty+" }; return "))
	} else if (needsConstant || !s.compiles(head+"panic(0) }", host)) && s.compiles(faulty, host) {
		s.add(node, mutator, replacement, text, nil)
	}
}

func (s *source) replaceStatement(node ast.Stmt, mutator, replacement string) {
	text := replacement
	if replacement == "" && s.holdsLastRead(node) {
		text = "_ = func() { " + s.textOf(node) + " }"
	}
	if s.compiles("func() { "+text+" }", node) {
		s.add(node, mutator, replacement, text, s.around(node, "func() { if "+on+" { "+text+"; return }; "))
	}
}

// Go has no conditional expression, so a switch is a function that is called at once. `recover` does not work in one,
// and a declaration that looks at its own stack would find other frames there.
func (s *source) around(host ast.Node, before string) *wrap {
	if strings.Contains(s.textOf(host), "recover()") || readsStack.MatchString(s.textOf(s.path[2])) {
		return nil
	}
	return &wrap{s.offsetOf(host.Pos()), s.offsetOf(host.End()), before, " }()"}
}

func (s *source) add(node ast.Node, mutator, replacement, text string, switched *wrap) {
	start, rule := s.offsetOf(node.Pos()), s.leftOut[len(s.leftOut)-1]
	if rest, _, _ := strings.Cut(s.text[start:], "\n"); hiding.MatchString(rest) {
		rule = "comment"
	}
	s.mutants = append(s.mutants, mutant{s.name, start, s.offsetOf(node.End()), mutator, replacement, text, rule, switched})
}
