/** Writes the files that are made from the schemas. A test fails when one is out of date. */
import { writeFileSync } from 'node:fs';
import { generatedFiles } from './generated-files.js';

for (const [path, content] of Object.entries(generatedFiles())) writeFileSync(path, content);
