// Print, as JSON, each place where a repository of a workspace names a definition in another.
//
//	gotypes WORKSPACE PATTERN...
package main

import (
	"encoding/json"
	"go/ast"
	"go/types"
	"log"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	workspace := os.Args[1] + "/"
	mode := packages.LoadSyntax | packages.NeedDeps
	loaded, err := packages.Load(&packages.Config{Mode: mode, Tests: true}, os.Args[2:]...)
	if err != nil {
		log.Fatal(err)
	}
	paths, references := []string{}, [][]any{}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			path, inside := strings.CutPrefix(pkg.Fset.Position(file.Pos()).Filename, workspace)
			if !inside || ast.IsGenerated(file) {
				continue
			}
			paths = append(paths, path)
			imported := importedNames(file, pkg.TypesInfo)
			for node := range ast.Preorder(file) {
				name, _ := node.(*ast.Ident)
				object := pkg.TypesInfo.Uses[name]
				if object == nil {
					continue
				}
				home, inside := strings.CutPrefix(pkg.Fset.Position(object.Pos()).Filename, workspace)
				if inside && repoOf(home) != repoOf(path) {
					line := pkg.Fset.Position(name.Pos()).Line
					references = append(references, []any{path, line, home, name.Name, imported[name]})
				}
			}
		}
	}
	result := map[string]any{"paths": paths, "references": references}
	if err := json.NewEncoder(os.Stdout).Encode(result); err != nil {
		log.Fatal(err)
	}
}

func repoOf(path string) string {
	repo, _, _ := strings.Cut(path, "/")
	return repo
}

// importedNames finds each name in a dotted path that starts with an imported package.
func importedNames(file *ast.File, info *types.Info) map[*ast.Ident]bool {
	found := map[*ast.Ident]bool{}
	for node := range ast.Preorder(file) {
		selector, _ := node.(*ast.SelectorExpr)
		for inner := selector; inner != nil; inner, _ = inner.X.(*ast.SelectorExpr) {
			if start, isName := inner.X.(*ast.Ident); isName {
				_, found[selector.Sel] = info.Uses[start].(*types.PkgName)
			}
		}
	}
	return found
}
