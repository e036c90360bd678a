import assert from 'node:assert/strict';

const ROOT = 'packages/shipping';
const SOURCE = `${ROOT}/src/main/java/shop/Shipping.java`;
const TEST = `${ROOT}/src/test/java/shop/FeesTest.java`;

const POM = `<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>test.example</groupId>
  <artifactId>shipping</artifactId>
  <version>1.0.0</version>
  <properties>
    <maven.compiler.source>11</maven.compiler.source>
    <maven.compiler.target>11</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <groupId>org.jacoco</groupId>
        <artifactId>jacoco-maven-plugin</artifactId>
        <version>0.8.13</version>
      </plugin>
      <plugin>
        <groupId>org.pitest</groupId>
        <artifactId>pitest-maven</artifactId>
        <version>1.25.9</version>
      </plugin>
    </plugins>
  </build>
</project>
`;

const source = (rules) => `package shop;

public class Shipping {
  public static int fee(int weight, boolean express, boolean member) {
    int fee = 5 + weight;
${rules}    return fee;
  }
}
`;
const RULES = `    if (express) {
      fee = fee * 2;
    }
    if (member) {
      fee = fee - 1;
    }
`;

// Named unlike the class, so that narrowing PIT to the class must not narrow its tests.
const test = (...statements) => `package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class FeesTest {
  @Test
  public void charges() {
    assertEquals(7, Shipping.fee(2, false, false));
    ${statements.join('\n    ')}
  }
}
`;

export default {
  name: 'maven',
  programs: ['mvn'],
  base: {
    [`${ROOT}/project.json`]: { name: 'shipping' },
    [`${ROOT}/.gitignore`]: 'target\n',
    [`${ROOT}/pom.xml`]: POM,
    [SOURCE]: source(''),
    [TEST]: test(),
  },
  weak: { [SOURCE]: source(RULES), [TEST]: test('Shipping.fee(2, true, false);') },
  strong: {
    [TEST]: test(
      'assertEquals(14, Shipping.fee(2, true, false));',
      'assertEquals(6, Shipping.fee(2, false, true));',
    ),
  },
  config: {
    projects: {
      shipping: {
        toolAdapters: {
          coverage: {
            command:
              'mvn --batch-mode clean org.jacoco:jacoco-maven-plugin:prepare-agent test org.jacoco:jacoco-maven-plugin:report',
            reportPaths: ['target/site/jacoco/jacoco.xml'],
            failOn: 'uncovered',
            timeoutMs: 600_000,
          },
          pit: true,
        },
      },
    },
  },
  kinds: ['coverage', 'pit'],

  assertWeak(report) {
    const { proven, weak, uncovered } = report.change.files.find(({ file }) => file === SOURCE);
    assert.deepEqual({ proven, weak, uncovered }, { proven: [6, 9], weak: [7], uncovered: [10] });
  },
};
