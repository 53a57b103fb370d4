/** ESLint keeps the layers apart. This forbids cycles among the files of one layer. */
module.exports = {
  forbidden: [
    {
      name: 'no-cycle',
      severity: 'error',
      // A query holds expressions and an expression holds queries, so a language's files must call each other.
      from: { pathNot: '^server/src/(sql/(syntax|trace)|java)/' },
      to: { circular: true },
    },
  ],
  options: { doNotFollow: { path: 'node_modules' } },
};
