// Two projects: one has no JaCoCo, and the other has its own with excludes, but no tests and no repository.
import { shop, tryShop } from '../jvm-shop.mjs';

export default {
  ...shop,
  programs: ['java'],
  conda: ['gradle'],
  files: {
    ...shop.files,
    '.gitignore': 'build\n.gradle\n',
    'gradle.properties': 'org.gradle.caching=true\norg.gradle.configuration-cache=true\n',
    'settings.gradle': "rootProject.name = 'shop'\ninclude 'tax', 'till'\n",
    'tax/build.gradle': `plugins { id 'java-library'; id 'jacoco' }
test { finalizedBy jacocoTestReport }
jacocoTestReport {
  classDirectories.setFrom(files(classDirectories.files.collect { fileTree(dir: it, exclude: '**/Legacy*') }))
}
`,
    'till/build.gradle': `plugins { id 'java' }
repositories { mavenCentral() }
dependencies {
  implementation project(':tax')
  testImplementation 'org.junit.jupiter:junit-jupiter:5.13.4'
  testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
}
test { useJUnitPlatform() }
`,
  },
  more: tryShop,
};
