//go:build ignore

// Lists the mutants of Go files. list.ts has the request and the answer. The arguments after the request are build flags.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

var request struct {
	SkipArid bool
	Root     string
	Files    map[string]string
}

type listedPackage struct {
	ImportPath, Export string
	GoFiles, CgoFiles  []string
	ImportMap          map[string]string
}

func main() {
	content, err := os.ReadFile(os.Args[1])
	exitOn(err)
	exitOn(json.Unmarshal(content, &request))
	byFolder := map[string]map[string]string{}
	for name := range request.Files {
		folder, base := filepath.Split(filepath.Join(request.Root, name))
		if byFolder[folder] == nil {
			byFolder[folder] = map[string]string{}
		}
		byFolder[folder][base] = name
	}
	mutants := []mutant{}
	for folder, wanted := range byFolder {
		mutants = append(mutants, listPackage(folder, wanted)...)
	}
	exitOn(json.NewEncoder(os.Stdout).Encode(mutants))
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// The package in a folder, and where the compiler has put the types of what it imports.
func describe(folder string) (own listedPackage, exports map[string]string) {
	arguments := append([]string{"list", "-e", "-export", "-deps", "-json"}, os.Args[2:]...)
	command := exec.Command("go", append(arguments, ".")...)
	command.Dir, command.Stderr = folder, os.Stderr
	output, err := command.Output()
	exitOn(err)
	exports = map[string]string{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		own = listedPackage{}
		exitOn(decoder.Decode(&own))
		exports[own.ImportPath] = own.Export
	}
	return own, exports
}

// A file that this platform does not compile gets no mutants.
func listPackage(folder string, wanted map[string]string) (mutants []mutant) {
	listed, exports := describe(folder)
	set, bases := token.NewFileSet(), append(listed.GoFiles, listed.CgoFiles...)
	var files []*ast.File
	for _, base := range bases {
		var text interface{}
		if name, ok := wanted[base]; ok {
			text = request.Files[name]
		}
		file, err := parser.ParseFile(set, filepath.Join(folder, base), text, parser.ParseComments)
		exitOn(err)
		files = append(files, file)
	}
	open := func(path string) (io.ReadCloser, error) {
		if mapped, ok := listed.ImportMap[path]; ok {
			path = mapped
		}
		return os.Open(exports[path])
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{},
		Defs:  map[*ast.Ident]types.Object{},
		Uses:  map[*ast.Ident]types.Object{},
	}
	// The names of C have no types here. What uses them gets no mutants, and the rest does.
	config := types.Config{Importer: importer.ForCompiler(set, "gc", open), FakeImportC: true, Error: func(error) {}}
	checked, _ := config.Check(listed.ImportPath, set, files, info)
	for at, base := range bases {
		if name, ok := wanted[base]; ok {
			one := source{name: name, text: request.Files[name], file: files[at], set: set, pkg: checked, info: info}
			mutants = append(mutants, one.list()...)
		}
	}
	return mutants
}
