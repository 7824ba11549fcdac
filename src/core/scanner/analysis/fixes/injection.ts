import type { Fix } from '../../fixes/fix.js';

export const INJECTION_FIXES: readonly Fix[] = [
  {
    checks: ['sql-injection'],
    action: 'Use parameterised SQL queries',
    advice: {
      node: "pass the values apart: db.query('… WHERE id = $1', [id]) with pg, or ? with mysql2 and SQLite.",
      wordpress: "build each query with $wpdb->prepare('… WHERE id = %d', $id).",
      laravel: "use the query builder, and give raw parts their bindings: whereRaw('id = ?', [$id]).",
      php: "with PDO: $statement = $pdo->prepare('… WHERE id = ?'); $statement->execute([$id]);",
      django:
        "use the ORM's filters, and give raw() and cursor.execute() the values apart: raw('… WHERE id = %s', [id]).",
      python:
        "pass the values apart: cursor.execute('… WHERE id = %s', (id,)), or ? with sqlite3. Never format them in.",
      java: 'use a PreparedStatement with ? and setString(), or setParameter() in JPA.',
      aspnet:
        'write @id in the statement and add it to command.Parameters. In EF Core, use FromSqlInterpolated, not FromSqlRaw.',
      rails: "use where(id: id) or where('id = ?', id), never #{} in a query string.",
      go: 'pass the values apart: db.Query("… WHERE id = ?", id), or $1 with PostgreSQL.',
    },
  },
  {
    checks: ['command-injection'],
    action: 'Run programs without a shell',
    advice: {
      node: 'replace exec() with execFile(program, [arguments]), and leave the shell option off.',
      php: 'give proc_open() an array in place of using system() or shell_exec(), or wrap each value in escapeshellarg().',
      python: 'use subprocess.run([program, argument]) without shell=True, and never os.system().',
      java: 'use new ProcessBuilder(program, argument), without "sh -c" or "cmd /c".',
      aspnet:
        'add each value to ProcessStartInfo.ArgumentList, with UseShellExecute = false and without cmd.exe.',
      ruby: 'use system(program, argument) or Open3.capture2(program, argument), never backticks or one string.',
      go: 'use exec.Command(program, argument), without "sh -c".',
    },
  },
  {
    checks: ['template-injection'],
    action: 'Keep input out of the text of templates',
    advice: {
      node: "render a file with the value as data, res.render('page', { name }), and give no input to a compile() or render() of text.",
      laravel: "use view('page', ['name' => $name]), and give no input to Blade::render().",
      php: "with Twig, use $twig->render('page.html.twig', ['name' => $name]), and give no input to createTemplate().",
      django: "use render(request, 'page.html', {'name': name}), and give no input to Template().",
      flask: "use render_template('page.html', name=name), and give no input to render_template_string().",
      python: 'with Jinja, load the template from a file, and pass the value to render(name=name).',
      java: 'put the value in the model. Never let it form a view name, a template or an expression.',
      ruby: 'give no input to ERB.new or render inline:. Pass it as a local.',
    },
  },
  {
    checks: ['path-traversal'],
    action: 'Confine file names to their folder',
    advice: {
      express: 'use res.sendFile(name, { root: folder }), which refuses paths that leave the folder.',
      node: 'take path.resolve(folder, name), and refuse it unless it starts with folder + path.sep.',
      php: 'take realpath(), and refuse it unless it starts with the folder and a slash. Never include a path from input.',
      flask: 'use send_from_directory(folder, name).',
      python: 'take (folder / name).resolve(), and refuse it unless is_relative_to(folder).',
      java: 'take folder.resolve(name).normalize(), and refuse it unless startsWith(folder).',
      aspnet:
        'take Path.GetFullPath(Path.Combine(folder, name)), and refuse it unless it starts with the folder and a separator.',
      ruby: 'take File.expand_path(name, folder), and refuse it unless it starts with the folder and a slash.',
      go: 'open the file through os.OpenRoot(folder), or refuse the name unless filepath.IsLocal(name).',
    },
  },
  {
    checks: ['reflected-xss', 'stored-xss'],
    action: 'Escape input where pages write it',
    advice: {
      node: 'use the escaping form of the template (<%= %> in EJS, {{ }} in Handlebars), and build no HTML from strings.',
      wordpress: 'write values through esc_html(), esc_attr() or esc_url().',
      laravel: 'write values as {{ $value }}, not {!! $value !!}, and as Js::from($value) in scripts.',
      php: "write values through htmlspecialchars($value, ENT_QUOTES, 'UTF-8'), in quoted attributes.",
      django: 'remove |safe and mark_safe() from input, and pass data to scripts with json_script.',
      flask:
        'answer with render_template(), not with a formatted string. Remove |safe, and use |tojson in scripts.',
      python: "turn the template engine's autoescaping on, or write values through html.escape().",
      java: 'write values with <c:out> in JSP or th:text in Thymeleaf, not with <%= %> or th:utext.',
      aspnet:
        'write values as @value in Razor or <%: value %> in Web Forms, and give no input to Html.Raw().',
      rails: 'remove raw and html_safe from input, and use sanitize where it may hold markup.',
      go: 'write pages with html/template, not text/template or fmt.Fprintf.',
    },
  },
  {
    checks: ['dom-xss', 'js-unsafe-sink'],
    action: 'Keep input from becoming markup or code in scripts',
    advice: {
      jquery: 'use .text() in place of .html() and .append(), and give no input to $().',
      react: 'render the value as a child, not through dangerouslySetInnerHTML.',
      vue: 'write the value as {{ value }}, not through v-html.',
      angular: 'bind the value in the template, and give no input to bypassSecurityTrustHtml().',
    },
  },
  {
    checks: ['crlf-injection'],
    action: 'Keep line breaks out of headers',
    advice: {
      nginx: 'if it builds the header or redirect, use $request_uri, not the decoded $uri or $document_uri.',
    },
  },
];
