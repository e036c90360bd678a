//go:build ignore

// Which mutants a Go file gets, and which code gets none.
package main

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
)

var comparisons = map[token.Token][]string{
	token.LSS: {"<=", ">="}, token.LEQ: {"<", ">"}, token.GTR: {">=", "<="}, token.GEQ: {">", "<"},
	token.EQL: {"!="}, token.NEQ: {"=="},
}

var swaps = map[token.Token]string{
	token.ADD: "-", token.SUB: "+", token.MUL: "/", token.QUO: "*", token.REM: "*",
	token.ADD_ASSIGN: "-=", token.SUB_ASSIGN: "+=", token.MUL_ASSIGN: "/=", token.QUO_ASSIGN: "*=", token.REM_ASSIGN: "*=",
	token.INC: "--", token.DEC: "++", token.LAND: "||", token.LOR: "&&",
}

var (
	logging  = regexp.MustCompile(`(?s)(^|\.)([sgk]?log|logrus|zap|\w*[lL]ogger)\b.*\.(Print|Debug|Info|Warn|Error|Trace|Log|Msg)\w*$`)
	erring   = regexp.MustCompile(`^(errors\.\w+|panic)$|(Error|Fatal|Panic)f?$`)
	sentence = regexp.MustCompile(`\S\s+\S`)
	zero     = regexp.MustCompile(`^(nil|0|""|false|\w+|[\w.]+\{\})$`)
	// Landlock has no rule against these.
	unguarded = regexp.MustCompile(`\bos\.(Chmod|L?[cC]hown|Chtimes)\b`)
)

func (s *source) mutate(node, parent ast.Node) {
	if expression, ok := node.(ast.Expr); ok {
		s.makeConstant(expression, parent)
	}
	switch node := node.(type) {
	case *ast.BinaryExpr:
		for _, other := range comparisons[node.Op] {
			s.replace(node, "EqualityOperator", s.swapped(node, node.OpPos, node.Op, other))
		}
		if other, ok := swaps[node.Op]; ok && node.Op != token.LAND && node.Op != token.LOR {
			s.replace(node, "ArithmeticOperator", s.swapped(node, node.OpPos, node.Op, other))
		} else if _, isOperand := parent.(*ast.BinaryExpr); ok && isOperand {
			s.replace(node, "LogicalOperator", "("+s.swapped(node, node.OpPos, node.Op, other)+")")
		} else if ok {
			s.replace(node, "LogicalOperator", s.swapped(node, node.OpPos, node.Op, other))
		}
	case *ast.UnaryExpr:
		if mutator, ok := map[token.Token]string{token.NOT: "BooleanLiteral", token.SUB: "UnaryOperator"}[node.Op]; ok {
			s.replace(node, mutator, s.textOf(node.X))
		}
	case *ast.Ident:
		if other, ok := map[string]string{"true": "false", "false": "true"}[node.Name]; ok {
			s.replace(node, "BooleanLiteral", other)
		}
	case *ast.BasicLit:
		if node.Kind == token.STRING && len(node.Value) > 2 {
			s.replace(node, "StringLiteral", `""`)
		} else if node.Kind == token.STRING {
			s.replace(node, "StringLiteral", `"filled"`)
		}
	case *ast.CompositeLit:
		if node.Type != nil && len(node.Elts) > 0 {
			s.replace(node, "ObjectLiteral", s.textOf(node.Type)+"{}")
		}
	case *ast.AssignStmt:
		if other, ok := swaps[node.Tok]; ok {
			s.replaceStatement(node, "AssignmentOperator", s.swapped(node, node.TokPos, node.Tok, other))
		}
	case *ast.IncDecStmt:
		s.replaceStatement(node, "UpdateOperator", s.swapped(node, node.TokPos, node.Tok, swaps[node.Tok]))
	case *ast.ExprStmt:
		if call, ok := node.X.(*ast.CallExpr); ok && (s.textOf(call.Fun) != "panic" || s.isInLoneIf()) {
			s.replaceStatement(node, "CallExpression", "")
		}
	case *ast.ReturnStmt:
		s.returnZeroes(node)
	}
}

// As in JavaScript: an operand only gets the value with which the other one decides, and a loop never goes on for ever.
func (s *source) makeConstant(node ast.Expr, parent ast.Node) {
	binary, _ := node.(*ast.BinaryExpr)
	isCondition := binary != nil && (comparisons[binary.Op] != nil || binary.Op == token.LAND || binary.Op == token.LOR)
	values := []string{"true", "false"}
	switch parent := parent.(type) {
	case *ast.IfStmt:
		isCondition = parent.Cond == node
	case *ast.ForStmt:
		isCondition, values = parent.Cond == node, values[1:]
	case *ast.BinaryExpr:
		values = map[token.Token][]string{token.LAND: values[:1], token.LOR: values[1:]}[parent.Op]
	}
	for _, value := range values {
		if isCondition && s.info.Types[node].Value == nil {
			s.replace(node, "ConditionalExpression", value)
		}
	}
}

// Any other panic may be what ends a function that has to return something.
func (s *source) isInLoneIf() bool {
	statement, ok := s.path[len(s.path)-3].(*ast.IfStmt)
	return ok && statement.Else == nil
}

func (s *source) returnZeroes(statement *ast.ReturnStmt) {
	results := s.signature().Results()
	for at, value := range statement.Results {
		// Those that have a mutant of the same effect, and the rest of a call with several results.
		_, isComposite := value.(*ast.CompositeLit)
		known := s.info.Types[value]
		hasOwn := known.Value != nil && (known.Value.Kind() == constant.Bool || s.textOf(value)[0] == '"')
		if isComposite || hasOwn || known.IsNil() || len(statement.Results) != results.Len() {
			continue
		}
		for _, other := range s.zeroesOf(results.At(at).Type(), value) {
			if other != s.textOf(value) && (known.Value == nil || known.Value.String() != other) {
				s.replaceAs(results.At(at).Type(), value, "ReturnValue", other)
			}
		}
	}
}

func (s *source) zeroesOf(result types.Type, value ast.Expr) []string {
	switch kind := result.Underlying().(type) {
	case *types.Basic:
		if _, isCondition := value.(*ast.BinaryExpr); kind.Info()&types.IsBoolean != 0 && isCondition {
			return nil
		}
		return map[types.BasicInfo][]string{types.IsBoolean: {"true", "false"}, types.IsString: {`""`}, 0: {"0"}}[kind.Info()&(types.IsBoolean|types.IsString)]
	case *types.Struct, *types.Array:
		return []string{s.nameOf(result) + "{}"}
	}
	if _, isParameter := result.(*types.TypeParam); isParameter {
		return []string{"*new(" + s.nameOf(result) + ")"}
	}
	return []string{"nil"}
}

// The name of the rule by which a node and all within it get no mutants.
func (s *source) whyLeftOut(node, parent ast.Node) string {
	function, isFunction := node.(*ast.FuncDecl)
	if isFunction && unguarded.MatchString(s.textOf(function)) {
		return "unguarded"
	}
	if !request.SkipArid {
		return ""
	}
	call, isArgument := parent.(*ast.CallExpr)
	statement, isInIf := parent.(*ast.IfStmt)
	_, isText := node.(*ast.BasicLit)
	switch {
	case s.onlyLogs(node):
		return "logging"
	case isFunction && function.Recv != nil && function.Name.Name == "Error":
		return "error-wording"
	case isText && isArgument && erring.MatchString(s.textOf(call.Fun)) && sentence.MatchString(s.textOf(node)):
		return "error-wording"
	case isInIf && node != statement.Init && s.passesOn(statement):
		return "error-passed-on"
	}
	return ""
}

func (s *source) onlyLogs(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.ExprStmt:
		call, ok := node.X.(*ast.CallExpr)
		return ok && logging.MatchString(s.textOf(call.Fun))
	case *ast.IfStmt:
		return node.Init == nil && s.onlyLogs(node.Body) && (node.Else == nil || s.onlyLogs(node.Else))
	case *ast.BlockStmt:
		for _, statement := range node.List {
			if !s.onlyLogs(statement) {
				return false
			}
		}
		return len(node.List) > 0
	}
	return false
}

// As in `if err != nil { return nil, err }`.
func (s *source) passesOn(statement *ast.IfStmt) bool {
	test, ok := statement.Cond.(*ast.BinaryExpr)
	if !ok || test.Op != token.NEQ || s.textOf(test.Y) != "nil" || statement.Else != nil || len(statement.Body.List) != 1 {
		return false
	}
	returned, ok := statement.Body.List[0].(*ast.ReturnStmt)
	if !ok || s.info.TypeOf(test.X) != types.Universe.Lookup("error").Type() {
		return false
	}
	for at, value := range returned.Results {
		if isLast := at == len(returned.Results)-1; isLast && s.textOf(value) != s.textOf(test.X) || !zero.MatchString(s.textOf(value)) {
			return false
		}
	}
	return true
}
