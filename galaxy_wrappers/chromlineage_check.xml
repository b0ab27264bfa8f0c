<tool id="chromlineage_check" name="chromlineage check" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>input validation and sample QC</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/check.xml</import>
        <import>study.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-check"/>
    <expand macro="stage_samples"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@STAGE_STUDY@
@LINK_INPUTS@
@COMMAND@
    @STUDY_SAMPLES@
    -o out &&
cp log.txt '$verdict'
    ]]></command>
    <expand macro="study_files"/>
    <inputs>
        <conditional name="data">
            <param name="source" type="select" label="Start from">
                <expand macro="study_sources"/>
            </param>
            <expand macro="study_cases"/>
        </conditional>
        <expand macro="optional_lineage"/>
        <expand macro="study_annotation"/>
        <section name="more" title="Further inputs" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <data name="verdict" format="txt" label="Check of the inputs on ${on_string}"/>
        <expand macro="sample_quality.tsv"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <conditional name="data">
                <param name="source" value="calls"/>
                <param name="calls" value="calls.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="lineage">
                <param name="source" value="history"/>
                <param name="tree" value="tree.csv" ftype="csv"/>
            </conditional>
            <output name="verdict">
                <assert_contents>
                    <has_text text="no problems in 15 cell types"/>
                    <has_text_matching expression="Warning: 'Microglia' is not in your tree file"/>
                </assert_contents>
            </output>
            <output name="sample_quality">
                <assert_contents>
                    <has_n_lines n="16"/>
                </assert_contents>
            </output>
        </test>
        <!-- Both problems are named at once. -->
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="data">
                <param name="source" value="peaks"/>
                <param name="peaks">
                    <collection type="list">
                        <element name="HSC" value="peaks/HSC.narrowPeak" ftype="tabular"/>
                        <element name="Ery" value="galaxy/bad_peaks.bed" ftype="tabular"/>
                    </collection>
                </param>
            </conditional>
            <conditional name="lineage">
                <param name="source" value="text"/>
                <param name="text" value="HSC,Ery&#10;CMP,Ery"/>
            </conditional>
            <assert_stdout>
                <has_text_matching expression="peaks/Ery, line 2: "/>
                <has_text_matching expression="'Ery' has more than one parent"/>
            </assert_stdout>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Input validation and sample QC. It reads the inputs of *chromlineage run* and names every problem at once: damaged files, names that differ between the
samples and the tree, a tree with a cycle, or a sample on another genome build or without a chromosome.
Use it before a long job, or when you have just put a study together.

**What to give it**

The same as *chromlineage run*.

@SAMPLES_HELP@

@TREE_HELP@

**How to read the result**

A green dataset means that the inputs can be used; read it for warnings. A red one lists the problems. If they do not
all fit, open the dataset's details and read *Tool Standard Output*.

*Sample QC* lists the samples from worst to best. *overlap* is the share of a sample that its closest one also has,
from 0 (chance) to 1. A replicate marked *left out* has too few peaks, and *chromlineage run* goes on without it.
    ]]></help>
    <expand macro="citations"/>
</tool>
